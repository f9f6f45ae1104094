"""Cases that ask what the vendor's documents leave open. Any answer is a result.

None may fault an AI core, wait for what might never come, or touch memory that is not its own.
An answer is the same in every run, so it holds no address and no time.
docs/reference/selftest-cases.md lists what is open too, and why no probe asks.
"""
