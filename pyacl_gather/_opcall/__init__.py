"""Calling an aclnn operator on views of device memory, so that arrays can use it too."""
