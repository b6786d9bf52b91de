//! The macros of man(7).

use libmandoc_rs::{MacroToken, ManMacro, Node, NodeKind};

use super::Role;
use super::writer::{Writer, part};

pub fn write(node: &Node, writer: &mut Writer) {
    if writer.shared(node) {
        return;
    }
    match node.macro_token {
        Some(MacroToken::Man(name)) if node.kind == NodeKind::Block => block(name, node, writer),
        Some(MacroToken::Man(name)) => element(name, &node.children, writer),
        _ => write_all(&node.children, writer),
    }
}

fn write_all(nodes: &[Node], writer: &mut Writer) {
    nodes.iter().for_each(|node| write(node, writer));
}

fn block(name: ManMacro, node: &Node, writer: &mut Writer) {
    let head = part(node, NodeKind::Head);
    let body = part(node, NodeKind::Body);
    match name {
        ManMacro::Sh => {
            writer.section(|writer| write_all(head, writer));
            writer.indented(|writer| write_all(body, writer));
        }
        ManMacro::Ss => {
            writer.heading(|writer| write_all(head, writer));
            write_all(body, writer);
        }
        ManMacro::Tp | ManMacro::Tq => {
            // What stands on the macro's own line is a width.
            let start = head.iter().position(|node| node.flags.line_start).unwrap_or(head.len());
            item(&head[start..], body, writer);
        }
        ManMacro::Ip => item(&head[..head.len().min(1)], body, writer),
        ManMacro::Hp => {
            let (first_line, rest) = body.split_at(first_break(body));
            item(first_line, rest, writer);
        }
        ManMacro::Rs => writer.indented(|writer| write_all(body, writer)),
        ManMacro::Ur | ManMacro::Mt => {
            write_all(body, writer);
            write_all(head, writer);
        }
        _ => {
            writer.new_paragraph();
            write_all(head, writer);
            write_all(body, writer);
            writer.new_paragraph();
        }
    }
}

fn item(term: &[Node], body: &[Node], writer: &mut Writer) {
    // The parser ends a term after `.B`, even where `\c` carries it on to the next line.
    let lines = term.last().into_iter().chain(body).zip(body);
    let carried = lines.take_while(|(line, next)| goes_on(line) && next.kind != NodeKind::Block);
    let (carried, body) = body.split_at(carried.count());
    writer.label(Role::Term, |writer| term.iter().chain(carried).for_each(|it| write(it, writer)));
    writer.indented(|writer| write_all(body, writer));
}

fn goes_on(line: &Node) -> bool {
    line.kind == NodeKind::Element
        && line.children.last().is_some_and(|it| it.flags.line_continuation)
}

fn first_break(nodes: &[Node]) -> usize {
    let breaks =
        |node: &Node| matches!(node.macro_token.as_deref(), Some("br" | "sp" | "nf" | "EX" | "RS"));
    nodes.iter().position(breaks).unwrap_or(nodes.len())
}

fn element(name: ManMacro, arguments: &[Node], writer: &mut Writer) {
    match name {
        ManMacro::I => writer.in_font(true, |writer| write_all(arguments, writer)),
        ManMacro::B | ManMacro::R | ManMacro::Sb | ManMacro::Sm => {
            writer.in_font(false, |writer| write_all(arguments, writer));
        }
        ManMacro::Bi | ManMacro::Ri => alternate(arguments, [false, true], writer),
        ManMacro::Ib | ManMacro::Ir => alternate(arguments, [true, false], writer),
        ManMacro::Br | ManMacro::Rb => alternate(arguments, [false, false], writer),
        ManMacro::Op => {
            writer.prefix("[");
            write_all(arguments, writer);
            writer.suffix("]");
        }
        ManMacro::Mr => {
            let mut texts = arguments.iter().flat_map(|argument| &argument.text);
            let [page, section, after] = [(); 3].map(|()| texts.next().map_or("", String::as_str));
            writer.word(&format!("{page}({section}){after}"));
        }
        ManMacro::In => writer.line_break(),
        _ => {}
    }
}

fn alternate(arguments: &[Node], italics: [bool; 2], writer: &mut Writer) {
    for (index, argument) in arguments.iter().enumerate() {
        if index > 0 {
            writer.join();
        }
        writer.in_font(italics[index % 2], |writer| write(argument, writer));
    }
}
