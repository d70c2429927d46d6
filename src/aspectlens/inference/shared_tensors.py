"""Large tensors that two ONNX graphs both hold, taken out so that a folder stores them once.

Protocol Buffers merges messages whose bytes are joined. So a graph without the tensors, followed
by a graph of those tensors alone, is the whole graph again, and to read it takes no library.
"""

from collections.abc import Iterator

_LEAST_BYTES = 250_000
# Fields' keys: `ModelProto.graph` and `GraphProto.initializer`.
_GRAPH, _TENSOR = 0x3A, 0x2A
_HAS_LENGTH = 2


def without_shared(first: bytes, second: bytes) -> tuple[bytes, bytes, bytes]:
    """Each graph without what they share, and then that, which may be nothing."""
    theirs = set(_large_tensors(second))
    shared = [tensor for tensor in _large_tensors(first) if tensor in theirs]
    if not shared:
        return first, second, b""
    return _without(first, shared), _without(second, shared), _as_graph(b"".join(shared))


def _large_tensors(model: bytes) -> Iterator[bytes]:
    parts = (field for key, _, graph in _fields(model) if key == _GRAPH for field in _fields(graph))
    return (whole for key, whole, _ in parts if key == _TENSOR and len(whole) >= _LEAST_BYTES)


def _without(model: bytes, tensors: list[bytes]) -> bytes:
    def cut(graph: bytes) -> bytes:
        rest = b"".join(whole for _, whole, _ in _fields(graph) if whole not in tensors)
        return rest and _as_graph(rest)

    return b"".join(cut(value) if key == _GRAPH else whole for key, whole, value in _fields(model))


def _fields(message: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Each field's key, bytes and content. Models and graphs have no fields of fixed width."""
    start = 0
    while start < len(message):
        key, position = _number_at(message, start)
        number, position = _number_at(message, position)
        end = position + number * (key & 7 == _HAS_LENGTH)
        yield key, message[start:end], message[position:end]
        start = end


def _number_at(message: bytes, start: int) -> tuple[int, int]:
    """A number of seven bits to a byte, and the position after it."""
    end = next(end for end in range(start, len(message)) if message[end] < 128) + 1
    return sum((byte & 127) << 7 * place for place, byte in enumerate(message[start:end])), end


def _as_graph(content: bytes) -> bytes:
    *low, high = (len(content) >> shift & 127 for shift in range(0, len(content).bit_length(), 7))
    return bytes([_GRAPH, *(digit | 128 for digit in low), high]) + content
