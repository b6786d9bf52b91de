//! What follows a dot.

use namebound_entity::EntityId;
use ruff_python_ast::ExprAttribute;
use ruff_text_size::TextRange;

use super::blocks::Local;
use super::cursor::{Slot, Spelling};
use super::types::Type;
use super::{Analysis, Failure};
use crate::dotted::{dotted, first_part, is_special};
use crate::known;
use crate::language::members::{Members, Value};
use crate::language::scope::Use;
use crate::schema::{kind, tag};
use crate::standard;

impl<'a> Analysis<'a> {
    pub(super) fn attribute(&mut self, attribute: &'a ExprAttribute, used: Use) -> Type {
        let range = attribute.attr.range;
        let spelling = self.spelling(&attribute.attr, range);
        let owner = match attribute.value.as_name_expr() {
            Some(root) if self.lacks_datetime(&root.id) => {
                self.import_datetime(attribute, spelling)
            }
            _ => self.value(&attribute.value, Use::Dot),
        };
        if !spelling.is_whole {
            self.found.slot = self.slot(&owner);
        } else if let Some((value, found)) = self.member(&owner, spelling.text) {
            self.mention(value, range);
            self.need_submodule(attribute, &owner, value);
            return found;
        } else if owner == Type::Unknown && self.scope.is_some() {
            self.found.unchecked.insert(spelling.text.into());
        }
        if !attribute.attr.is_empty()
            && !self.targets.contains(&range)
            && !self.may_be_rebound(&attribute.value)
        {
            self.check_owner(&owner, spelling, range);
        }
        // Of an unknown class only the methods are checked, since any code may have set its fields.
        let is_excused = attribute.attr.is_empty()
            || owner == Type::Receiver && used != Use::Call
            || self.caught.contains(&Failure::Attribute)
            || self.targets.contains(&range)
            || self.may_have(&owner, spelling)
            || self.may_be_rebound(&attribute.value);
        if is_excused {
            self.need_submodule(attribute, &owner, Value::Opaque);
        } else {
            self.no_member(&owner, spelling.text, range);
        }
        Type::Unknown
    }

    pub(super) fn no_member(&mut self, owner: &Type, name: &str, range: TextRange) {
        let project = self.project;
        let described = match *owner {
            Type::Entity(id) | Type::Instance(id) | Type::Subclass(id) => {
                format!("{} `{}`", project.entity(id).kind, project.dotted(id))
            }
            Type::Standard(it) | Type::Object(it, _) => {
                let kind = if it.is_class { kind::CLASS } else { kind::MODULE };
                format!("{kind} `{}`", it.path.trim_start_matches("builtins."))
            }
            Type::Super(_) => "`super()`".to_owned(),
            _ if self.module.is_some() => "`self`, whose class is unknown,".to_owned(),
            _ => "the project".to_owned(),
        };
        let message = format!("{described} has no member `{name}`");
        self.unknown(range, message, name, |this| {
            let heirs = this.heirs(owner).iter().flat_map(|&it| project.members(it).names());
            let mut names = Vec::from_iter(this.member_names(owner).chain(heirs).map(String::from));
            // After an enum's name, one of its members is meant.
            if let Type::Entity(class) = *owner
                && project.variables(class).iter().any(|&it| project.is(it, kind::ENUM_MEMBER))
            {
                names.retain(|it| project.members(class).get(it) != Some(Value::Opaque));
            }
            names
        });
    }

    /// The entities that a pack may name after the dot.
    fn slot(&self, owner: &Type) -> Option<Slot> {
        let own = self.scope?.class;
        Some(Slot::Member(match *owner {
            Type::Entity(id) => Value::Entity(id),
            Type::Instance(class) | Type::Subclass(class) if Some(class) == own => Value::Receiver,
            Type::Receiver => Value::Receiver,
            Type::Super(class) if Some(class) == own => Value::Super,
            _ => return None,
        }))
    }

    /// The members of what is in the project. A body's own class has its function too.
    fn members(&self, owner: &Type) -> Option<&'a Members> {
        let project = self.project;
        let around = match self.slot(owner) {
            Some(Slot::Member(value)) => self.scope?.members(value),
            _ => None,
        };
        around.or_else(|| match *owner {
            Type::Entity(id) if project.is_function(id) => None,
            Type::Entity(id) | Type::Instance(id) | Type::Subclass(id) => Some(project.members(id)),
            Type::Super(class) => Some(project.inherited(class)),
            _ => None,
        })
    }

    fn member_names(&self, owner: &Type) -> impl Iterator<Item = &'a str> + use<'a> {
        let standard = match *owner {
            Type::Standard(it) | Type::Object(it, _) => Some(it),
            _ => None,
        };
        let own = self.members(owner).into_iter().flat_map(Members::names);
        own.chain(standard.into_iter().flat_map(|it| it.names()).map(|it| -> &'a str { it }))
    }

    /// The classes under the owner's, one of which it may really have.
    fn heirs(&self, owner: &Type) -> &'a [EntityId] {
        match *owner {
            Type::Instance(class) | Type::Subclass(class) | Type::Super(class) => {
                self.project.heirs(class)
            }
            _ => &[],
        }
    }

    /// A member that the owner surely has, with its type.
    pub(super) fn member(&self, owner: &Type, name: &str) -> Option<(Value, Type)> {
        let project = self.project;
        match owner {
            Type::Standard(it) => {
                return it.inner(name).map(|it| (Value::Standard(it), Type::Standard(it)));
            }
            Type::Object(class, _) => {
                let result = Type::Returning(Box::new(owner.result_of(name)));
                return class.names().any(|it| it == name).then_some((Value::Opaque, result));
            }
            _ => {}
        }
        let members = self.members(owner)?;
        let value = members.get(name)?;
        let found = match project.type_of(value, owner) {
            _ if members.ambiguous.contains(name) || *owner == Type::Receiver => Type::Unknown,
            Type::Entity(id) if project.is(id, kind::METHOD) => self.method(owner, id),
            other => other,
        };
        Some((value, found))
    }

    fn method(&self, owner: &Type, function: EntityId) -> Type {
        let project = self.project;
        let has = |tag| project.has_tag(function, tag);
        let (is_on_object, heirs_of) = match *owner {
            Type::Instance(class) | Type::Super(class) => (true, Some(class)),
            Type::Subclass(class) => (false, Some(class)),
            _ => (false, None),
        };
        if has(tag::PROPERTY) && is_on_object {
            return self.result(function, owner);
        } else if has(tag::PROPERTY) || has(tag::SETTER) {
            return Type::Unknown;
        }
        let is_bound = has(tag::CLASS_METHOD) || is_on_object && !has(tag::STATIC_METHOD);
        Type::Method { function, is_bound, heirs_of }
    }

    /// Whether the owner has such a member, or anything in the project could give it one.
    pub(super) fn may_have(&self, owner: &Type, spelling: Spelling) -> bool {
        let project = self.project;
        let name = spelling.text;
        let is_open = match *owner {
            Type::Standard(it) | Type::Object(it, _) => it.is_open() || name.starts_with('_'),
            _ => self.members(owner).is_none_or(|it| it.is_open),
        };
        let is_slip = |known: &str| strsim::osa_distance(known, name) == 1;
        // Python and its tools set many a special name, and `__name` is stored as `_Class__name`.
        let is_pythons = match spelling.is_whole {
            true if is_special(name) => !self.member_names(owner).any(is_slip),
            true => name.strip_prefix('_').is_some_and(|it| it.find("__").is_some_and(|at| at > 0)),
            false => name.starts_with("__"),
        };
        if is_open || is_pythons || self.member_names(owner).any(|it| spelling.fits(it)) {
            return true;
        }
        // Nothing can be set on a string or a list, though a checked module may mean a subclass.
        if self.is_strict()
            && matches!(owner, Type::Object(it, _) if it.path.starts_with("builtins."))
        {
            return false;
        }
        let foreign = project.foreign_attributes();
        let is_filled = |&id: &EntityId| foreign.contains(&format!("{}.*", project.name(id)));
        let has = |&class: &EntityId| {
            let members = project.members(class);
            members.is_open || members.names().any(|it| spelling.fits(it))
        };
        let target =
            self.scope.filter(|it| matches!(owner, &Type::Entity(id) if it.holder == Some(id)));
        self.new_attributes.iter().any(|it| spelling.fits(it))
            || target.is_some_and(|it| spelling.fits(&it.header.name))
            || foreign.iter().any(|it| spelling.fits(it))
            || self.heirs(owner).iter().any(has)
            || match *owner {
                Type::Entity(id) if project.is(id, kind::MODULE) => {
                    is_filled(&id) || project.has_unread_module(id, name)
                }
                // An abstract class has this from its metaclass.
                Type::Entity(_) | Type::Subclass(_) if spelling.fits("register") => true,
                Type::Entity(id) | Type::Instance(id) | Type::Subclass(id) | Type::Super(id) => {
                    // A mixin relies on the classes that it is mixed into.
                    project.name(id).contains("Mixin") && project.heirs(id).is_empty()
                        || project.ancestry(id).classes.iter().any(is_filled)
                }
                _ => false,
            }
    }

    fn lacks_datetime(&self, name: &str) -> bool {
        name == "datetime"
            && !self.is_anywhere()
            && matches!(self.local(name), Local::Absent)
            && self.scope.and_then(|it| it.binding(name)).is_some_and(|it| it.is_missing)
    }

    /// The class is named like its module, so the member tells which is meant.
    fn import_datetime(&mut self, attribute: &ExprAttribute, member: Spelling) -> Type {
        let mut meanings = [
            ("import datetime", "datetime"),
            ("from datetime import datetime", "datetime.datetime"),
        ];
        let has =
            |path| standard::find(path).is_some_and(|it| it.names().any(|it| member.fits(it)));
        if !has("datetime") {
            meanings.reverse();
        }
        let [(statement, path), (other, _)] = meanings;
        if member.is_whole && !member.text.is_empty() {
            let is_clear = !self.found.imports.contains(other);
            self.expect(is_clear, attribute.range, "`datetime` is both a module and a class");
            self.found.imports.insert(statement.into());
        }
        standard::find(path).map_or(Type::Unknown, Type::Standard)
    }

    /// Importing a package does not load the modules in it.
    fn need_submodule(&mut self, attribute: &ExprAttribute, owner: &Type, value: Value) {
        let project = self.project;
        let Some(scope) = self.scope.filter(|_| self.cursor.is_none()) else { return };
        let Some(outer) = dotted(&attribute.value) else { return };
        let written = format!("{outer}.{}", attribute.attr);
        let statement = match (owner, value.entity()) {
            _ if !matches!(self.local(first_part(&written)), Local::Absent) => return,
            (&Type::Entity(package), Some(id)) if project.is(id, kind::MODULE) => {
                let is_bound = project.members(package).bound(project.name(id)).is_some();
                scope.import_to_load(id).filter(|_| !is_bound)
            }
            _ if known::STANDARD_SUBMODULES.contains(written.as_str()) => {
                scope.import_standard(&written)
            }
            _ => None,
        };
        self.found.imports.extend(statement);
    }
}
