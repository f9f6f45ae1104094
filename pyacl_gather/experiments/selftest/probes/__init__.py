"""Cases that ask what the vendor's documents leave open. Any answer is a result.

None may fault an AI core, wait for what might never come, or touch memory that is not its own.
An answer is the same in every run, so it holds no address and no time.
"""

#: What is open too, and why no probe asks.
LEFT_OUT = {
    "an expired wait or kernel timeout, and recovery from stop-on-failure": (
        "devices are reported to stay broken afterwards"
    ),
    "indices for which the chip defines no result, also on the AI CPU": (
        "they read stray memory, or fault a core"
    ),
    "launching an operator with negative strides or a zero-stride output": (
        "it may write stray memory; only stage one is asked"
    ),
    "a copy past its allocation; an asynchronous copy of pageable memory; a free under queued "
    "work; destroying a running graph": "the device would use memory that may be another's",
    "stale handles": "the runtime reads freed memory, so an answer means nothing",
    "running out of event ids; how much of a stream's queue a graph takes": (
        "the call blocks, and the ids are shared with other processes"
    ),
    "runtime calls in a stream callback or a forked child": "they may deadlock",
    "AI CPU and AI core kernels on one stream": "it is forbidden, and might hang the stream",
    "too many threads; a kernel for another architecture; arguments above 2 KB": (
        "a launch that is not refused would fault a core"
    ),
    "missing flags and barriers": "they can hang a core",
    "register spills; the dialect's remaining names": (
        "no call tells the first, and the test suite compiles the second"
    ),
    "CANN without a driver": "it takes such a machine, where the report has the error",
}
