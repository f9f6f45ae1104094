"""What a statement does, going by the names in it."""

import re

VECTOR = r"\b(?:Abs|Adds?|Cast|Div|Duplicate|Exp|Muls?|ReduceMax|ReduceSum|Sigmoid|asc_abs|asc_add)"
COPY = r"\b(?:DataCopy(?:Pad)?|InitOutput|asc_copy_\w+)"

_CALL = r"(?:return )?(?:AscendC::)?"
#: The two halves of a synchronisation. The groups say which halves belong together.
_HALVES = [
    (r"SetFlag<(.*)>\(.*", r"WaitFlag<(.*)>\(.*"),
    (r"(\w+)\.SetFlag\(.*", r"(\w+)\.WaitFlag\(.*"),
    (r"asc_sync_notify\((.*)\);", r"asc_sync_wait\((.*)\);"),
    (r"(\w+)\.EnQue\(.*", r"\w+ = (\w+)\.(?:template )?DeQue<.*"),
    (r"Mutex::Lock<(.*)>.*", r"Mutex::Unlock<(.*)>.*"),
    (r"asc_(lock\(\w+),.*", r"asc_un(lock\(\w+),.*"),
    (r"(CrossCore)SetFlag.*", r"(CrossCore)WaitFlag.*"),
    (r"(asc_sync_inter)_arrive.*", r"(asc_sync_inter)_wait.*"),
    (r"(\w+)\.Arrive\(.*", r"(\w+)\.Wait\(.*"),
]
_WHOLE = {
    "flag": r"[Oo]rder[<(].*|(\w+)\.FreeTensor\(.*",
    "barrier": r"(?:PipeBarrier|asc_sync_pipe|asc_mem_bar|LocalMemBar|DataSyncBarrier"
    r"|DataStoreBarrier|asc_syncthreads|asc_threadfence\w*|\w+\.sync|Meet|meet|SyncAll"
    r"|IBSet|IBWait|WaitPreBlock|NotifyNextBlock|DataCacheCleanAndInvalid|flush)[<(].*",
    "atomic": r"SetAtomic(?:Add|Max|Min)<.*",
}


def half_of(statement):
    """What the statement sets or waits for, and whether it sets. None if it does neither."""
    for patterns in _HALVES:
        for pattern in patterns:
            if match := re.fullmatch(_CALL + pattern, statement.text, re.S):
                return match[1], pattern is patterns[0]
    return None


def whole_kind(statement):
    """The kind of mutant that removing a synchronisation of one statement makes, or None."""
    kinds = (kind for kind in _WHOLE if re.fullmatch(f"{_CALL}(?:{_WHOLE[kind]})", statement.text))
    return next(kinds, None)


def unit_of(statement):
    """Which unit of a core makes the statement's accesses."""
    if re.search(COPY + r"\(", statement.text):
        return "MTE"
    is_vector = re.search(VECTOR + r"\(|asc_vf_call", statement.text)
    return "V" if is_vector or "_vf__" in statement.function.head else "S"


def units_ordered_by(statement):
    """Those that a synchronisation names, or else all."""
    if re.search(r"(En|De)Que|FreeTensor", statement.text):
        return {"MTE", "V"}
    named = re.findall(r"(?:PIPE_|HardEvent::|(?<=[23VS])_)(MTE|V|S)(?![A-Z])", statement.text)
    is_between_blocks = re.search("CrossCore|asc_sync_inter", statement.text)
    return set(named) if named and not is_between_blocks else {"MTE", "V", "S"}
