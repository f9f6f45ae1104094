"""What the source of the instrumented build gains, so that observers can follow it."""
