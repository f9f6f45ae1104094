"""What the source of the instrumented build gains, so that the checker can follow it."""
