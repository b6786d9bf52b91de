//! Collects words into paragraphs, and paragraphs into sections.

use libmandoc_rs::{MacroToken, Node, NodeKind, RoffMacro};

use super::escape::{Font, Piece, Pieces};
use super::{ITALIC, Indent, Paragraph, Role, Section, plain};

#[derive(Default)]
pub struct Writer {
    sections: Vec<Section>,
    level: usize,
    /// The paragraph so far.
    text: String,
    /// Spaces before the paragraph's first word.
    spaces: usize,
    /// The role of a heading or term that is being written, which line breaks do not end.
    label: Option<Role>,
    is_literal: bool,
    is_italic: bool,
    was_italic: bool,
    /// Whether `text` ends in a run of italics that has its mark.
    is_marked: bool,
    /// Whether the next word follows without a space.
    is_joined: bool,
    /// True between mdoc's `.Sm off` and `.Sm on`.
    is_unspaced: bool,
}

impl Writer {
    pub fn finish(mut self) -> Vec<Section> {
        self.end_paragraph();
        self.sections
    }

    /// Starts a section whose title is what `write` writes.
    pub fn section(&mut self, write: impl FnOnce(&mut Self)) {
        self.end_paragraph();
        self.sections.push(Section { title: String::new(), paragraphs: Vec::new() });
        self.label(Role::Heading, write);
        if let Some(section) = self.sections.last_mut() {
            section.title.extend(section.paragraphs.drain(..).map(|it| plain(&it.text)));
            section.title.make_ascii_uppercase();
        }
    }

    /// Starts a subsection, whose title stands to the left of all that follows.
    pub fn heading(&mut self, write: impl FnOnce(&mut Self)) {
        self.end_paragraph();
        let level = std::mem::take(&mut self.level);
        self.label(Role::Heading, write);
        self.level = level;
    }

    /// Makes one paragraph of what `write` writes.
    pub fn label(&mut self, role: Role, write: impl FnOnce(&mut Self)) {
        self.new_paragraph();
        let outer = self.label.replace(role);
        write(self);
        self.end_paragraph();
        self.label = outer;
        self.new_paragraph();
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.line_break();
        self.level += 1;
        write(self);
        self.line_break();
        self.level -= 1;
    }

    pub fn in_font(&mut self, is_italic: bool, write: impl FnOnce(&mut Self)) {
        let outer = (self.is_italic, self.was_italic);
        self.was_italic = std::mem::replace(&mut self.is_italic, is_italic);
        write(self);
        (self.is_italic, self.was_italic) = outer;
    }

    /// Ends the paragraph and the font, as every paragraph macro does.
    pub fn new_paragraph(&mut self) {
        self.line_break();
        self.is_italic = false;
        self.was_italic = false;
    }

    pub fn line_break(&mut self) {
        if self.label.is_none() {
            self.end_paragraph();
        }
    }

    pub fn join(&mut self) {
        self.is_joined = true;
    }

    pub fn set_spacing(&mut self, is_on: Option<bool>) {
        self.space();
        self.is_unspaced = !is_on.unwrap_or(self.is_unspaced);
    }

    /// Writes a node that man and mdoc treat alike, and returns whether it was one.
    pub fn shared(&mut self, node: &Node) -> bool {
        if node.flags.no_print {
            return true;
        }
        if node.flags.line_start {
            self.start_line(node);
        }
        match (node.kind, &node.macro_token) {
            (NodeKind::Comment | NodeKind::Equation, _) => {}
            (NodeKind::Text, _) => self.text_node(node),
            (NodeKind::Table, _) => self.label(Role::Literal, |writer| {
                node.table_cells.iter().flat_map(|cell| &cell.text).for_each(|it| writer.word(it));
            }),
            (_, Some(MacroToken::Roff(request))) => self.request(*request, node),
            _ => return false,
        }
        true
    }

    /// Writes roff text, after a space unless it is joined.
    pub fn word(&mut self, text: &str) {
        self.space();
        self.is_joined = false;
        for piece in Pieces(text) {
            match piece {
                Piece::Text(text) => self.push(text),
                Piece::Character(character) => self.push(character.encode_utf8(&mut [0; 4])),
                Piece::Font(font) => self.set_font(font),
                Piece::Join => self.join(),
                Piece::Nothing => {}
            }
        }
    }

    /// Writes punctuation that touches the word before it.
    pub fn suffix(&mut self, text: &str) {
        self.join();
        self.word(text);
    }

    /// Writes punctuation that touches the word after it.
    pub fn prefix(&mut self, text: &str) {
        self.word(text);
        self.join();
    }

    fn start_line(&mut self, node: &Node) {
        let text = node.text.as_deref();
        let spaces = text.map_or(0, |text| text.len() - text.trim_ascii_start().len());
        let breaks = node.flags.no_fill || self.is_literal || spaces > 0 || text == Some("");
        if breaks && !self.is_joined && self.label.is_none() {
            self.end_paragraph();
            self.spaces = spaces;
        }
        self.is_literal = node.flags.no_fill;
    }

    fn text_node(&mut self, node: &Node) {
        self.is_joined |= node.flags.delimiter_close;
        self.word(node.text.as_deref().unwrap_or_default());
        self.is_joined |= node.flags.delimiter_open;
    }

    fn request(&mut self, request: RoffMacro, node: &Node) {
        match request {
            RoffMacro::Br | RoffMacro::Sp | RoffMacro::Ti => self.line_break(),
            RoffMacro::Ft => {
                let name = node.children.first().and_then(|name| name.text.as_deref());
                self.set_font(Font::named(name.unwrap_or_default()));
            }
            _ => {}
        }
    }

    fn set_font(&mut self, font: Font) {
        let is_italic = match font {
            Font::Italic => true,
            Font::Upright => false,
            Font::Previous => self.was_italic,
        };
        self.was_italic = std::mem::replace(&mut self.is_italic, is_italic);
    }

    fn space(&mut self) {
        if !self.is_joined && !self.is_unspaced && !self.text.ends_with(' ') {
            self.text.push(' ');
            self.is_marked = false;
        }
    }

    fn push(&mut self, text: &str) {
        if !self.is_italic {
            self.is_marked &= text.is_empty();
            return self.text.push_str(text);
        }
        for character in text.chars() {
            let is_visible = !character.is_ascii_whitespace();
            if is_visible && !self.is_marked {
                self.text.push(ITALIC);
            }
            self.is_marked = is_visible;
            self.text.push(character);
        }
    }

    fn end_paragraph(&mut self) {
        let text = self.text.trim_ascii();
        if let Some(section) = self.sections.last_mut().filter(|_| !text.is_empty()) {
            let body = if self.is_literal { Role::Literal } else { Role::Prose };
            section.paragraphs.push(Paragraph {
                role: self.label.unwrap_or(body),
                indent: Indent { level: self.level, spaces: self.spaces },
                text: text.into(),
            });
        }
        self.text.clear();
        self.spaces = 0;
        self.is_marked = false;
        self.is_joined = false;
    }
}

/// The head, body or tail of a block.
pub fn part(block: &Node, kind: NodeKind) -> &[Node] {
    block.children.iter().find(|child| child.kind == kind).map_or(&[], |part| &part.children)
}
