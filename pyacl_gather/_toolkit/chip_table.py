"""The one table of chips. The build turns it into a C++ header and a CMake module.

It is read before the extension exists, by native/emulator/device/generate.py, so it imports nothing
of the package. No column has a default, so a row that leaves one out fails the build.
"""

from typing import NamedTuple


class Architecture(NamedTuple):
    """What the chips of one architecture share. C++ has a field for each number and flag."""

    #: Its name in C++: "A2" becomes Arch::kA2.
    label: str
    ub_bytes: int
    max_streams: int
    max_events: int
    #: How many tasks a stream holds.
    queue_depth: int
    #: Up to this size an operator copies a dense tensor with a memcpy, and not with a kernel.
    max_memcpy_bytes: int
    runs_kernels: bool
    has_simt: bool
    captures_graphs: bool
    has_ddr: bool
    #: Whether aclrtMalloc adds 32 bytes.
    pads_allocations: bool
    #: Whether its operators are CANN's "regbase" ones, which have rules of their own.
    is_regbase: bool
    #: Whether aclnnMaxDim and aclnnMinDim compare int64 by way of float32.
    rounds_int64_extremes: bool


class Costs(NamedTuple):
    """What the profiler's model charges, in nanoseconds for one of each."""

    launch: float
    #: The first read of GM in a launch, beside its latency.
    cold_start: float
    #: The scheduler hands the blocks out one after another.
    block: float
    #: An arithmetic operator in scalar code.
    scalar_operation: float
    scalar_access: float
    #: The scalar pipe's part in an instruction, a flag or a barrier.
    issue: float
    #: Filling pipe V, for an instruction on UB or a vector function.
    vector_start: float
    vector_cycle: float
    register_cycle: float
    #: Of 256 bytes of 32-bit integers.
    integer_division: float
    copy_start: float
    burst: float
    #: Until a copy's data has arrived.
    copy_latency: float
    #: A byte between one core and L2, a byte of L2 for the whole chip, and one of GM.
    core_byte: float
    l2_byte: float
    gm_byte: float
    #: An arithmetic operator for one warp.
    warp_operation: float
    #: A warp's load, store or atomic, and each line of GM that it needs.
    warp_request: float
    transaction: float
    #: One more turn of a warp at UB: for a bank conflict, or for a lane's atomic.
    ub_turn: float
    #: How long a warp waits for its loads from GM.
    load_latency: float
    #: An atomic in GM that has its cache line to itself: a 64-bit one, or one with a result.
    serial_atomic: float
    #: Any other, which only those on the same address wait for.
    posted_atomic: float


class Timing(NamedTuple):
    """The profiler's figures for an architecture. docs/design/profiler-design.md has their fit."""

    l2_bytes: int
    costs: Costs
    #: The published times over the estimates: 10% lie below the first, and 10% above the second.
    error_range: tuple[float, float]


class Model(NamedTuple):
    """Chips with the same numbers of cores."""

    #: Their names as ACL spells them, with a shell's wildcards.
    pattern: str
    arch: str
    ai_cores: int
    vector_cores: int


class Family(NamedTuple):
    """Chips that go by one short name in build scripts."""

    #: Matches their names in lower case, without "Ascend". It also covers members that only a real
    #: CANN knows, since 8.1 cannot be asked for a chip's architecture.
    members: str
    arch: str
    #: The member that the emulator takes.
    default: str


ARCHITECTURES = {
    "dav-1001": Architecture(
        label="910",
        ub_bytes=256 * 1024,
        max_streams=1024,
        max_events=65536,
        queue_depth=2042,
        max_memcpy_bytes=800_000,
        runs_kernels=False,
        has_simt=False,
        captures_graphs=False,
        has_ddr=False,
        pads_allocations=True,
        is_regbase=False,
        rounds_int64_extremes=False,
    ),
    "dav-2002": Architecture(
        label="310P",
        ub_bytes=256 * 1024,
        max_streams=1024,
        max_events=1023,
        queue_depth=2042,
        max_memcpy_bytes=31,
        runs_kernels=False,
        has_simt=False,
        captures_graphs=True,
        has_ddr=True,
        pads_allocations=True,
        is_regbase=False,
        rounds_int64_extremes=True,
    ),
    "dav-3002": Architecture(
        label="310B",
        ub_bytes=248 * 1024,
        max_streams=512,
        max_events=65536,
        queue_depth=2042,
        max_memcpy_bytes=0,
        runs_kernels=False,
        has_simt=False,
        captures_graphs=False,
        has_ddr=True,
        pads_allocations=True,
        is_regbase=False,
        rounds_int64_extremes=True,
    ),
    "dav-2201": Architecture(
        label="A2",
        ub_bytes=192 * 1024,
        max_streams=1984,
        max_events=65536,
        queue_depth=2013,
        max_memcpy_bytes=400_000,
        runs_kernels=True,
        has_simt=False,
        captures_graphs=True,
        has_ddr=False,
        pads_allocations=True,
        is_regbase=False,
        rounds_int64_extremes=False,
    ),
    "dav-3510": Architecture(
        label="950",
        ub_bytes=248 * 1024,
        max_streams=1984,
        max_events=65536,
        queue_depth=2014,
        max_memcpy_bytes=400_000,
        runs_kernels=True,
        has_simt=True,
        captures_graphs=True,
        has_ddr=False,
        pads_allocations=False,
        is_regbase=True,
        rounds_int64_extremes=False,
    ),
}
KERNEL_ARCHITECTURES = tuple(name for name, row in ARCHITECTURES.items() if row.runs_kernels)
SIMT_ARCHITECTURE = next(name for name, row in ARCHITECTURES.items() if row.has_simt)

# L2 is as the vendor's guides give it. The rest is what `make calibrate` prints.
TIMINGS = {
    "dav-2201": Timing(
        192 << 20,
        Costs(
            launch=1020.0,
            cold_start=1020.0,
            block=10.1,
            scalar_operation=0.646,
            scalar_access=5.47,
            issue=1.27,
            vector_start=10.3,
            vector_cycle=0.556,
            register_cycle=0.3,
            integer_division=20.0,
            copy_start=5.59,
            burst=5.82,
            copy_latency=278.0,
            core_byte=0.00566,
            l2_byte=0.000159,
            gm_byte=0.000728,
            warp_operation=0.3,
            warp_request=1.2,
            transaction=1.2,
            ub_turn=0.6,
            load_latency=300.0,
            serial_atomic=100.0,
            posted_atomic=100.0,
        ),
        (0.7, 1.52),
    ),
    "dav-3510": Timing(
        128 << 20,
        Costs(
            launch=1210.0,
            cold_start=2060.0,
            block=13.0,
            scalar_operation=1.09,
            scalar_access=4.79,
            issue=3.15,
            vector_start=67.9,
            vector_cycle=0.483,
            register_cycle=0.288,
            integer_division=29.2,
            copy_start=22.2,
            burst=1.15,
            copy_latency=261.0,
            core_byte=0.00579,
            l2_byte=0.000195,
            gm_byte=0.000656,
            warp_operation=0.351,
            warp_request=0.524,
            transaction=1.26,
            ub_turn=0.685,
            load_latency=320.0,
            serial_atomic=238.0,
            posted_atomic=72.0,
        ),
        (0.7, 1.52),
    ),
}

MODELS = [
    Model("Ascend910A", "dav-1001", 32, 0),
    Model("Ascend910ProA", "dav-1001", 32, 0),
    Model("Ascend910PremiumA", "dav-1001", 32, 0),
    Model("Ascend910B", "dav-1001", 30, 0),
    Model("Ascend910ProB", "dav-1001", 30, 0),
    Model("Ascend310P1", "dav-2002", 10, 8),
    Model("Ascend310P[357]", "dav-2002", 8, 7),
    Model("Ascend310B[1-4]", "dav-3002", 1, 1),
    Model("Ascend910B[12]", "dav-2201", 24, 48),
    Model("Ascend910B2C", "dav-2201", 24, 48),
    Model("Ascend910_93[89][12]", "dav-2201", 24, 48),
    Model("Ascend910B[34]", "dav-2201", 20, 40),
    Model("Ascend910B4-1", "dav-2201", 20, 40),
    Model("Ascend910_936[23]", "dav-2201", 20, 40),
    Model("Ascend910_9372", "dav-2201", 20, 40),
    Model("Ascend950PR_957?*", "dav-3510", 28, 56),
    Model("Ascend950DT_957?*", "dav-3510", 28, 56),
    Model("Ascend950PR_958?*", "dav-3510", 32, 64),
    Model("Ascend950DT_958?*", "dav-3510", 32, 64),
    Model("Ascend950PR_95[9A]?*", "dav-3510", 36, 72),
    Model("Ascend950DT_95[9A]?*", "dav-3510", 36, 72),
    Model("Ascend950DT_950[xy]", "dav-3510", 8, 16),
    Model("Ascend950PR_950z", "dav-3510", 4, 8),
    Model("Ascend350_354f", "dav-3510", 14, 28),
    Model("Ascend350_355e", "dav-3510", 16, 32),
]

FAMILIES = {
    "310b": Family(r"310b.+", "dav-3002", "Ascend310B1"),
    "310p": Family(r"310p.+", "dav-2002", "Ascend310P3"),
    "910": Family(r"910(a|proa|prob|premiuma)", "dav-1001", "Ascend910A"),
    "910b": Family(r"910b\d.*", "dav-2201", "Ascend910B1"),
    "910_93": Family(r"910_93.+", "dav-2201", "Ascend910_9391"),
    "950": Family(r"950.+", "dav-3510", "Ascend950PR_9579"),
    "950pr": Family(r"950pr.+", "dav-3510", "Ascend950PR_9579"),
    "950dt": Family(r"950dt.+", "dav-3510", "Ascend950DT_9571"),
}
