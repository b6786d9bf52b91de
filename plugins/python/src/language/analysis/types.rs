//! What an expression is known to be, and what an annotation says.

use namebound_entity::EntityId;

use crate::dotted::last_part;
use crate::known;
use crate::language::members::Value;
use crate::language::project::ProjectIndex;
use crate::language::signature::{Parameter, ParameterKind};
use crate::schema::{self, kind, tag};
use crate::standard::{self, Namespace};

/// Brackets in an annotation are read this deep.
const DEEPEST: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Unknown,
    /// `None` stands in for a value that comes later, so nothing is checked on it.
    None,
    /// A module, a class or a function of the project.
    Entity(EntityId),
    /// An object of this class, or of any under it.
    Instance(EntityId),
    /// This class, or any under it.
    Subclass(EntityId),
    /// `super()` in this class.
    Super(EntityId),
    /// The `self` of a class that is not known.
    Receiver,
    /// A function that was found in a class. With `heirs_of`, a class under that may override it.
    Method { function: EntityId, is_bound: bool, heirs_of: Option<EntityId> },
    /// A standard module or class.
    Standard(&'static Namespace),
    /// An object of a standard class, with the types in its brackets.
    Object(&'static Namespace, Vec<Type>),
    /// A builtin function.
    Builtin(&'static str),
    /// Anything that gives this when it is called.
    Returning(Box<Type>),
}

impl Type {
    pub fn object(path: &str, arguments: Vec<Self>) -> Self {
        standard::find(path).map_or(Self::Unknown, |class| Self::Object(class, arguments))
    }

    pub fn iterable(item: Self) -> Self {
        Self::object("collections.abc.Iterable", vec![item])
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        Self::object("builtins.tuple", items)
    }

    pub fn builtin(name: &str) -> Option<Self> {
        let name = *known::BUILTINS.get(name)?;
        Some(standard::builtin(name).map_or(Self::Builtin(name), Self::Standard))
    }

    /// The type of what may be either.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, it) | (it, Self::None) => it,
            (one, other) if one == other => one,
            _ => Self::Unknown,
        }
    }

    /// The type in its brackets at a position.
    pub fn argument(&self, position: usize) -> Self {
        let Self::Object(_, arguments) = self else { return Self::Unknown };
        arguments.get(position).cloned().unwrap_or_default()
    }

    /// What a loop over it gets.
    pub fn item(&self) -> Self {
        match self {
            Self::Object(class, items) if class.name() == "tuple" => {
                items.iter().cloned().reduce(Self::or).unwrap_or_default()
            }
            other => other.argument(0),
        }
    }

    /// What a subscript other than a slice gives.
    pub fn element(&self) -> Self {
        match self {
            Self::Object(class, _) if class.is_mapping() => self.argument(1),
            other => other.item(),
        }
    }

    /// What a slice of it gives.
    pub fn slice(self) -> Self {
        if self.is("list") || self.is("str") { self } else { Self::Unknown }
    }

    fn is(&self, name: &str) -> bool {
        matches!(self, Self::Object(class, _) if class.name() == name)
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Object(class, _) if class.is_mapping())
    }

    /// What a method of a string or of a standard container gives.
    pub fn result_of(&self, method: &str) -> Self {
        let is_mapping = self.is_mapping();
        match method {
            "capitalize" | "casefold" | "join" | "lower" | "lstrip" | "rstrip" | "strip"
            | "title" | "upper"
                if self.is("str") =>
            {
                self.clone()
            }
            "rsplit" | "split" | "splitlines" if self.is("str") => {
                Self::object("builtins.list", vec![self.clone()])
            }
            "copy" => self.clone(),
            "keys" if is_mapping => Self::iterable(self.argument(0)),
            "values" if is_mapping => Self::iterable(self.argument(1)),
            "items" if is_mapping => Self::iterable(Self::tuple(vec![self.item(), self.element()])),
            "get" | "pop" | "popleft" => self.element(),
            _ => Self::Unknown,
        }
    }
}

/// The parts of an annotation between the separators that are in no bracket.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split(move |it| {
        depth += i32::from(it == '[') - i32::from(it == ']');
        it == separator && depth == 0
    });
    parts.map(str::trim)
}

impl ProjectIndex {
    /// What an annotation means in a module, class or function. `Self` stands for `this`.
    pub(super) fn annotated(&self, place: Option<EntityId>, annotation: &str, this: &Type) -> Type {
        self.union(place, annotation, this, DEEPEST)
    }

    fn union(&self, place: Option<EntityId>, text: &str, this: &Type, depth: usize) -> Type {
        if depth == 0 || text.is_empty() {
            return Type::Unknown;
        }
        let types = split(text, '|').map(|part| self.term(place, part, this, depth));
        types.reduce(Type::or).unwrap_or_default()
    }

    fn term(&self, place: Option<EntityId>, text: &str, this: &Type, depth: usize) -> Type {
        let (name, inner) = text.split_once('[').unwrap_or((text, ""));
        let inner = split(inner.strip_suffix(']').unwrap_or_default(), ',')
            .filter(|it| !["", "..."].contains(it));
        let mut arguments = inner.map(|it| self.union(place, it, this, depth - 1));
        match self.find(place, name) {
            Value::Entity(id) if self.is(id, kind::CLASS) => return Type::Instance(id),
            Value::Standard(class) if class.is_class => {
                return Type::Object(class, arguments.collect());
            }
            Value::Opaque => {}
            _ => return Type::Unknown,
        }
        match (last_part(name), this) {
            ("None", _) => Type::None,
            ("Self", &(Type::Instance(class) | Type::Subclass(class))) => Type::Instance(class),
            ("ClassVar" | "Final" | "Optional" | "Union", _) => {
                arguments.reduce(Type::or).unwrap_or_default()
            }
            ("Type" | "type", _) if let Some(Type::Instance(class)) = arguments.next() => {
                Type::Subclass(class)
            }
            _ => Type::Unknown,
        }
    }

    pub(super) fn parameter_type(
        &self,
        place: Option<EntityId>,
        parameter: &Parameter,
        this: &Type,
    ) -> Type {
        match parameter.kind {
            ParameterKind::Rest => Type::tuple(Vec::new()),
            ParameterKind::Keywords => Type::object("builtins.dict", Vec::new()),
            _ => self.annotated(place, &parameter.annotation, this),
        }
    }

    /// The type of what `holder` binds to a name.
    pub(super) fn type_in(&self, holder: EntityId, name: &str, value: Value, this: &Type) -> Type {
        match value {
            _ if self.members(holder).ambiguous.contains(name) => Type::Unknown,
            value => self.type_of(value, this),
        }
    }

    /// `this` is the object that a field is read from.
    pub(super) fn type_of(&self, value: Value, this: &Type) -> Type {
        match value {
            _ if value.id().is_some_and(|id| self.is_ambiguous(id)) => Type::Unknown,
            Value::Entity(id) if self.is_function(id) && self.has_tag(id, tag::ALTERED) => {
                Type::Unknown
            }
            Value::Entity(id) => Type::Entity(id),
            Value::Variable(id) => self.variable_type(id, this),
            Value::Standard(namespace) => Type::Standard(namespace),
            _ => Type::Unknown,
        }
    }

    fn variable_type(&self, id: EntityId, this: &Type) -> Type {
        let holder = self.entity(id).parent;
        if self.is(id, kind::ENUM_MEMBER) {
            return holder.map_or(Type::Unknown, Type::Instance);
        }
        let is_inferred = self.has_tag(id, tag::INFERRED);
        if is_inferred && self.foreign_attributes().contains(self.name(id)) {
            return Type::Unknown;
        }
        match self.annotated(holder, schema::annotation(&self.catalog, id), this) {
            // A descriptor gives something other than itself.
            Type::Instance(class) if self.members(class).get("__get__").is_some() => Type::Unknown,
            Type::Instance(class) if is_inferred => self.constructed(class),
            other => other,
        }
    }

    /// What calling a class gives.
    pub(super) fn constructed(&self, class: EntityId) -> Type {
        let has_new = self.members(class).get("__new__").and_then(Value::entity).is_some();
        if has_new { Type::Unknown } else { Type::Instance(class) }
    }
}
