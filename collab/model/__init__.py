"""What collabd deals in, as plain data. Nothing here reads a file, the store or the host."""
