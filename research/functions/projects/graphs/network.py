from collections import deque


class Graph:
    """Undirected, with named nodes."""

    def __init__(self) -> None:
        self.edges: dict[str, set[str]] = {}

    def neighbours(self, node: str) -> set[str]:
        """The nodes next to one. An unknown node has none."""
        return self.edges.get(node, set())

    def connect(self, a: str, b: str) -> None:
        """Add an edge in both directions, creating the nodes if need be."""
        self.edges.setdefault(a, set()).add(b)
        self.edges.setdefault(b, set()).add(a)

    def degree(self, node: str) -> int:
        """Return how many neighbours a node has."""
        return len(self.neighbours(node))

    def isolated(self) -> list[str]:
        """The sorted nodes without any edge."""
        return sorted(node for node in self.edges if not self.neighbours(node))

    def mutual(self, a: str, b: str) -> set[str]:
        """The neighbours that both have."""
        return self.neighbours(a) & self.neighbours(b)

    def edge_count(self) -> int:
        """The number of edges, each counted once."""
        return sum(len(others) for others in self.edges.values()) // 2

    def hub(self) -> str:
        """The node with the most neighbours."""
        return max(self.edges, key=lambda node: len(self.neighbours(node)))

    def reachable(self, start: str) -> set[str]:
        """All nodes that a path leads to from the start, the start included."""
        seen = {start}
        queue = deque([start])
        while queue:
            for other in self.neighbours(queue.popleft()):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
        return seen

    def delete(self, node: str) -> None:
        """Remove a node and all edges to it."""
        self.edges.pop(node, None)
        for others in self.edges.values():
            others.discard(node)

    def is_path(self, nodes: list[str]) -> bool:
        """Whether each node is a neighbour of the one before."""
        return all(nodes[i + 1] in self.neighbours(nodes[i]) for i in range(len(nodes) - 1))
