//! Checks the expressions of a template, following the variables that it sets.

use minijinja::machinery::ast::{Expr, ForLoop, Macro, Stmt};
use minijinja::machinery::parse;

use super::{Fault, Variables};
use crate::engine::schema::Shape;

impl Variables {
    /// Checks a template. Its syntax was checked when the rule was read.
    pub fn template(&self, text: &str) -> Result<(), Fault> {
        parse(text, "rule", Default::default()).map_or(Ok(()), |parsed| self.clone().statement(&parsed))
    }

    fn block(&mut self, statements: &[Stmt]) -> Result<(), Fault> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<(), Fault> {
        match statement {
            Stmt::Template(template) => self.block(&template.children),
            Stmt::EmitExpr(emit) => self.expression(&emit.expr).map(drop),
            Stmt::IfCond(choice) => {
                self.expression(&choice.expr)?;
                let mut otherwise = self.clone();
                self.block(&choice.true_body)?;
                otherwise.block(&choice.false_body)?;
                self.merge(otherwise);
                Ok(())
            }
            Stmt::ForLoop(each) => self.for_loop(each),
            Stmt::Set(set) => self.expression(&set.expr).map(|value| self.assign(&set.target, value.shape)),
            Stmt::SetBlock(set) => self.block(&set.body).map(|()| self.assign(&set.target, Shape::Any)),
            Stmt::WithBlock(with) => {
                let mut inner = self.clone();
                for (target, value) in &with.assignments {
                    inner.assign(target, inner.expression(value)?.shape);
                }
                inner.block(&with.body)
            }
            Stmt::FilterBlock(filtered) => self.block(&filtered.body),
            Stmt::AutoEscape(escaped) => self.block(&escaped.body),
            Stmt::Macro(definition) => self.macro_body(definition),
            Stmt::CallBlock(called) => {
                self.call(&called.call).and_then(|_| self.macro_body(&called.macro_decl))
            }
            Stmt::Do(called) => self.call(&called.call).map(drop),
            // Plain text, and statements that need other templates, of which a rule has none.
            _ => Ok(()),
        }
    }

    fn for_loop(&self, each: &ForLoop) -> Result<(), Fault> {
        let item = self.expression(&each.iter)?.item();
        let mut inner = self.clone();
        inner.assign(&each.target, if each.recursive { Shape::Any } else { item.shape });
        if let Some(condition) = &each.filter_expr {
            inner.expression(condition)?;
        }
        inner.block(&each.body)?;
        self.clone().block(&each.else_body)
    }

    /// A macro's arguments can be anything.
    fn macro_body(&self, definition: &Macro) -> Result<(), Fault> {
        let mut inner = self.clone();
        definition.args.iter().for_each(|argument| inner.assign(argument, Shape::Any));
        inner.block(&definition.body)
    }

    /// Binds a name, or each of the names that a value is unpacked into.
    fn assign(&mut self, target: &Expr, shape: Shape) {
        match target {
            Expr::Var(variable) => self.bind(variable.id, shape),
            Expr::List(names) => names.items.iter().for_each(|name| self.assign(name, Shape::Any)),
            Expr::Tuple(names) => names.items.iter().for_each(|name| self.assign(name, Shape::Any)),
            _ => {}
        }
    }
}
