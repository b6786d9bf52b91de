//! Works out the types of expressions, and looks up their bare names.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, ExprLambda, ExprName};
use ruff_text_size::Ranged;

use super::blocks::{Block, BlockKind, Local};
use super::cursor::Slot;
use super::types::Type;
use super::{Analysis, Failure};
use crate::known;
use crate::language::members::Value;
use crate::language::scope::{Scope, Use};
use crate::language::verify::undefined;
use crate::module::annotation;
use crate::schema::tag;
use crate::standard;

/// The levels of an expression that are visited, each of which takes stack.
const DEEPEST: usize = 150;

impl<'a> Analysis<'a> {
    pub(super) fn value(&mut self, expression: &'a Expr, used: Use) -> Type {
        if self.depth == DEEPEST {
            // What else is asked of a body recurses without a limit.
            self.expect(
                self.scope.is_none(),
                expression.range(),
                "an expression is nested too deeply",
            );
            return Type::Unknown;
        }
        self.depth += 1;
        let value = match expression {
            Expr::Name(name) => self.name(name, used),
            Expr::Attribute(attribute) => self.attribute(attribute, used),
            Expr::Call(call) => self.call(call, false),
            other => self.compound(other),
        };
        self.depth -= 1;
        if self.is_strict() && !self.is_in_annotation {
            self.check_expression(expression);
        }
        if value == Type::Unknown || self.is_narrowed(expression) {
            return Type::Unknown;
        }
        if self.is_strict() {
            self.types.insert(expression.range(), value.clone());
        }
        value
    }

    fn compound(&mut self, expression: &'a Expr) -> Type {
        let items = match expression {
            Expr::NoneLiteral(_) => return Type::None,
            Expr::ListComp(it) => vec![self.comprehension(&it.generators, None, &it.elt, false)],
            Expr::SetComp(it) => vec![self.comprehension(&it.generators, None, &it.elt, false)],
            Expr::DictComp(it) => {
                let value = self.comprehension(&it.generators, it.key.as_deref(), &it.value, false);
                vec![Type::Unknown, value]
            }
            Expr::Generator(it) => {
                return Type::iterable(self.comprehension(&it.generators, None, &it.elt, true));
            }
            Expr::Lambda(it) => return self.lambda(it, Type::Unknown),
            Expr::Subscript(it) => {
                let container = self.value(&it.value, Use::Read);
                self.visit_expr(&it.slice);
                return if it.slice.is_slice_expr() {
                    container.slice()
                } else {
                    container.element()
                };
            }
            Expr::If(it) => {
                self.visit_expr(&it.test);
                return self.value(&it.body, Use::Read).or(self.value(&it.orelse, Use::Read));
            }
            Expr::BoolOp(it) if it.op.is_or() => {
                let values = it.values.iter().map(|value| self.value(value, Use::Read));
                return values.reduce(Type::or).unwrap_or_default();
            }
            Expr::Named(it) => {
                let value = self.value(&it.value, Use::Read);
                // It binds in the function, even from inside a comprehension.
                let home = self.home();
                let name = it.target.as_name_expr().map_or("", |it| it.id.as_str());
                self.branch(|this| this.bind_in(home, name, value.clone()));
                return value;
            }
            Expr::Await(it) => {
                self.expect_async(true, it.range);
                if let Expr::Call(call) = &*it.value {
                    return self.call(call, true);
                }
                self.visit_expr(&it.value);
                Vec::new()
            }
            other => {
                let is_wrong =
                    other.is_yield_from_expr() && self.block().is_async && !self.is_anywhere();
                self.expect(!is_wrong, other.range(), "`yield from` in an `async def`");
                visitor::walk_expr(self, other);
                Vec::new()
            }
        };
        let class = annotation::of_literal(expression).and_then(standard::builtin);
        class.map_or(Type::Unknown, |class| Type::Object(class, items))
    }

    /// Gives the type of its items. A generator may wait wherever it stands.
    fn comprehension(
        &mut self,
        loops: &'a [Comprehension],
        key: Option<&'a Expr>,
        item: &'a Expr,
        is_generator: bool,
    ) -> Type {
        // Only the first iterable sees the names of a class around it.
        let mut first = loops.first().map(|it| self.value(&it.iter, Use::Read));
        let block =
            Block { kind: BlockKind::Comprehension, is_async: is_generator, ..Block::default() };
        self.within(block, |this| {
            for each in loops {
                this.expect_async(each.is_async, each.range);
                let iterable = first.take().unwrap_or_else(|| this.value(&each.iter, Use::Read));
                this.assign(&each.target, &iterable.item());
                each.ifs.iter().for_each(|it| this.visit_expr(it));
                this.check_loop(&each.iter, &each.ifs);
            }
            key.into_iter().for_each(|it| this.visit_expr(it));
            this.value(item, Use::Read)
        })
    }

    /// `first` is what its first parameter is given.
    pub(super) fn lambda(&mut self, lambda: &'a ExprLambda, mut first: Type) -> Type {
        let mut block = Block { class: self.block().class, ..Block::default() };
        if let Some(parameters) = &lambda.parameters {
            self.visit_parameters(parameters);
            parameters
                .iter()
                .for_each(|it| block.add_parameter(it.name(), std::mem::take(&mut first)));
        }
        self.within(block, |this| this.visit_expr(&lambda.body));
        Type::Unknown
    }

    fn name(&mut self, name: &'a ExprName, used: Use) -> Type {
        let spelling = self.spelling(&name.id, name.range);
        let text = spelling.text;
        let found = match self.local(text) {
            // The parser leaves an empty name where a draft lacks an expression.
            _ if name.id.is_empty() => return Type::Unknown,
            _ if !spelling.is_whole => {
                self.found.slot = Some(Slot::Bare);
                let is_known = self.names().any(|it| spelling.fits(it))
                    || self.scope.is_some_and(|it| it.any_starts_with(text));
                is_known.then_some(Type::Unknown)
            }
            Local::Bound(value) => Some(value),
            Local::Early if self.is_anywhere() || self.is_excused(name) => Some(Type::Unknown),
            Local::Early => {
                self.problem(name.range, format!("`{text}` is used before it is bound"));
                Some(Type::Unknown)
            }
            Local::Absent => match self.scope {
                Some(scope) => self.outer_name(scope, name, used),
                None => self.global(text),
            },
        };
        if found.is_none() && !self.is_excused(name) && !self.may_be_unseen(text) {
            self.unknown(name.range, undefined(text), text, |this| {
                Vec::from_iter(this.names().map(String::from))
            });
        }
        found.unwrap_or_default()
    }

    fn is_excused(&self, name: &ExprName) -> bool {
        self.may_be_bound(name.range) || self.caught.contains(&Failure::Name)
    }

    /// Whether a name may be bound by code that is not in sight.
    fn may_be_unseen(&self, name: &str) -> bool {
        // A draft may yet bind what its inner function uses.
        self.cursor.is_some() && self.blocks.iter().any(|it| it.is_def)
            || self.new_globals.contains(name)
            || self.module.is_some_and(|it| self.project.has_unknown_names(it))
    }

    /// The names that need no import, nearest first.
    fn names(&self) -> impl Iterator<Item = &str> {
        let locals = self.visible_blocks().flat_map(|block| {
            let mut names = Vec::from_iter(block.names.keys().copied());
            names.sort_unstable();
            names
        });
        let members = self.module.map(|it| self.project.members(it));
        let globals =
            members.into_iter().flat_map(|it| it.names().filter(|name| it.bound(name).is_some()));
        locals.chain(globals).chain(known::BUILTINS.iter().copied())
    }

    /// What a name means at the top of the module that is checked.
    fn global(&self, name: &str) -> Option<Type> {
        let project = self.project;
        let module = self.module?;
        if let Some(value) = project.members(module).bound(name) {
            return Some(project.type_in(module, name, value, &Type::Unknown));
        }
        // Importing a module binds its name in its package.
        let exists = self.blocks[0].names.contains_key(name)
            || known::RARE_BUILTINS.contains(name)
            || project.has_tag(module, tag::PACKAGE) && project.members(module).get(name).is_some();
        if exists { Some(Type::Unknown) } else { Type::builtin(name) }
    }

    /// What a name means around a body, and the import that it needs.
    fn outer_name(&mut self, scope: &'a Scope, name: &'a ExprName, used: Use) -> Option<Type> {
        let project = self.project;
        let text = name.id.as_str();
        let used = if self.is_in_annotation && used == Use::Read { Use::Call } else { used };
        let binding = scope.binding_for(text, used);
        if let Some(names) = &scope.anywhere {
            // With no request, it may be a parameter that is named like a module.
            if binding.is_none_or(|it| it.is_missing && project.module(None, text).is_none()) {
                let exists = used != Use::Call || binding.is_some() || names.contains(text);
                return exists.then_some(Type::Unknown);
            }
        }
        let binding = binding.filter(|_| !self.new_globals.contains(text))?;
        self.mention(binding.value, name.range);
        if binding.is_missing {
            self.found.imports.insert(scope.import_for(text, binding.value, used));
        } else if !self.is_in_annotation {
            self.found.imports.extend(scope.import_at_run_time(text));
        }
        let module = scope.module.filter(|&it| project.members(it).bound(text).is_some());
        Some(match (binding.value, module) {
            (Value::Receiver, _) => self.receiver(),
            (value, _) if binding.is_missing || scope.is_near(text) => {
                project.type_of(value, &Type::Unknown)
            }
            (value, Some(module)) => project.type_in(module, text, value, &Type::Unknown),
            (_, None) => Type::builtin(text).unwrap_or_default(),
        })
    }
}
