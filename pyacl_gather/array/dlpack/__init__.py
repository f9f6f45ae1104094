"""DLPack: sharing arrays with other libraries, by the rules that torch_npu needs."""
