"""What arrays do on the device, as aclnn operators on views of memory."""
