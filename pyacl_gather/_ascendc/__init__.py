"""Read and rewrite Ascend C. Nothing here runs a program or needs the extension."""
