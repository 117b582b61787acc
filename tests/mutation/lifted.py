"""One public kernel as a graph, over all the arguments that its contract allows."""

from functools import cached_property

from modular_support import Edges

from .contracts import Buffer
from .hunt import call
from .lifting import MACHINES

SAMPLES = 6


class Lifted:
    def __init__(self, recording, kernel, arguments, view=None):
        """Input (i, j) is word j of the i-th number that the kernel reads, unless a `view` makes other
        words from those, to be passed instead."""
        code = recording.code
        machine = MACHINES[code.board.cpu](code, {(at, site.source): site for at, site in code.sites()})
        self.recording, self.kernel, self.graph, self.bits = recording, kernel, machine.graph, machine.bits
        self.start = recording.code.image.program.symbols["port_mailbox"].address + 8 & ~3
        self.arguments, self.values, self.buffers, self.size = arguments, [], [], 0
        for argument in arguments:
            self.values.append(self.start + self.size if isinstance(argument, Buffer) else argument)
            if isinstance(argument, Buffer):
                self.buffers.append((self.values[-1], argument))
                self.size += argument.size
        self.read = [buffer for _, buffer in self.buffers if buffer.bound]
        self.inputs = [self._inputs(i, buffer) for i, buffer in enumerate(self.read)]
        self.passed = view(self) if view else self.inputs
        word, passed = self.bits // 8, iter(self.passed)
        for address, buffer in self.buffers:
            for j, value in enumerate(next(passed) if buffer.bound else ()):
                machine.store(address + word * j, value, word)
        machine.call(code.kernels[kernel].address, self.values, self.start + 3072)
        self.places = [
            at for start, b in self.buffers if b.is_output for at in range(start, start + b.size, word)
        ]
        self.outputs = [machine.load(at, word, flash=False) for at in self.places]
        self.taps, self.steering = machine.taps, machine.steering

    def through(self, view):
        return Lifted(self.recording, self.kernel, self.arguments, view)

    def _inputs(self, i, buffer):
        limits = ((buffer.bound - 1) >> shift for shift in range(0, 8 * buffer.size, self.bits))
        return [self.graph.input((i, j), min(limit, 2**self.bits - 1)) for j, limit in enumerate(limits)]

    def words(self, numbers):
        return {
            (i, j): number >> self.bits * j & 2**self.bits - 1
            for i, (number, buffer) in enumerate(zip(numbers, self.read, strict=True))
            for j in range(8 * buffer.size // self.bits)
        }

    def seeds(self, count):
        """Lists of numbers: the largest, then patterns and random ones in turn."""
        edges = Edges(self.size, 256, 0)
        yield [buffer.bound - 1 for buffer in self.read]
        for i in range(count - 1):
            yield [
                edges.pattern(b.size) % b.bound if i % 2 else edges.random.randrange(b.bound)
                for b in self.read
            ]

    @cached_property
    def samples(self):
        """Evaluations of the graph. They must agree with the simulator, or the graph is not the kernel's."""
        seeds = list(self.seeds(SAMPLES))
        samples = [self.graph.evaluate(self.words(numbers)) for numbers in seeds]
        function = self.recording.code.kernels[self.kernel].address
        memories = call(self.recording, function, self.values, self.start, map(self._memory, seeds))
        for sample, memory in zip(samples, memories, strict=True):
            words = [memory[at - self.start :][: self.bits // 8] for at in self.places]
            assert [sample(x) for x in self.outputs] == [int.from_bytes(w, "little") for w in words], (
                self.kernel
            )
        return samples

    def _memory(self, numbers):
        numbers = iter(numbers)
        return b"".join((next(numbers) if b.bound else 0).to_bytes(b.size, "little") for _, b in self.buffers)
