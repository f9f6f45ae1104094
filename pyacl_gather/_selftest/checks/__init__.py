"""Cases with one right answer, which NumPy gives."""
