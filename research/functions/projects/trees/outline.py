from dataclasses import dataclass, field

SEPARATOR = " > "


@dataclass
class Node:
    label: str
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> list["Node"]:
        """This node and all below it."""
        return [self] + [node for child in self.children for node in child.walk()]

    def ancestors(self) -> list["Node"]:
        """The nodes above it, nearest first."""
        return [self.parent] + self.parent.ancestors() if self.parent else []

    @property
    def is_leaf(self) -> bool:
        """Whether it has no children."""
        return not self.children

    def sprout(self, label: str) -> "Node":
        """Create a child with this label, attach it and return it."""
        child = Node(label, self)
        self.children.append(child)
        return child

    def depth(self) -> int:
        """How many nodes are above it."""
        return len(self.ancestors())

    def top(self) -> "Node":
        """The root of its tree."""
        node = self
        while node.parent is not None:
            node = node.parent
        return node

    def leaf_labels(self) -> list[str]:
        """The labels of all leaves below it."""
        return [node.label for node in self.walk() if node.is_leaf]

    def locate(self, label: str) -> "Node | None":
        """Return the first node at or below this one with the label, or None."""
        for node in self.walk():
            if node.label == label:
                return node
        return None

    def breadcrumb(self) -> str:
        """The labels from the root down to this node, joined by the separator."""
        labels = [node.label for node in reversed(self.ancestors())]
        return SEPARATOR.join(labels + [self.label])

    def siblings(self) -> list["Node"]:
        """The parent's other children. A root has none."""
        if self.parent is None:
            return []
        return [child for child in self.parent.children if child is not self]

    def detach(self) -> None:
        """Take it out of its parent, if it has one."""
        if self.parent is not None:
            self.parent.children.remove(self)
            self.parent = None

    def descendant_count(self) -> int:
        """The number of nodes below it, without itself."""
        return len(self.walk()) - 1
