//! The kinds of token, and the spelling of the keywords.

/// A kind of token. The order matters: see [`Token::ends_expression`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Token {
    Plus,
    Minus,
    Star,
    At,
    Slash,
    DoubleSlash,
    Percent,
    DoubleStar,
    ShiftLeft,
    ShiftRight,
    Ampersand,
    Caret,
    Bar,

    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Is,
    In,
    Not,

    And,
    Or,
    Tilde,
    Dot,
    Name,
    Integer,
    Float,
    String,
    None,
    True,
    False,
    Lambda,
    OpenParen,
    OpenBracket,
    OpenBrace,
    Assert,
    Break,
    Class,
    Continue,
    Def,
    Del,
    Elif,
    Except,
    Finally,
    Global,
    Import,
    Nonlocal,
    Pass,
    Raise,
    Return,
    Try,
    While,
    With,
    // The lexer refuses these three, so that the parser never sees them.
    Async,
    Await,
    Yield,

    If,
    Else,
    Walrus,
    Comma,
    For,
    As,
    From,
    Colon,
    Bang,
    Assign,
    /// A binary operator followed by `=`.
    Augmented,
    CloseParen,
    CloseBracket,
    CloseBrace,
    Semicolon,
    Newline,
    End,
}

impl Token {
    /// Whether no operand or operator can continue with this token.
    pub fn ends_expression(self) -> bool {
        self >= Self::If
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenBracket | Self::OpenBrace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    /// Whether this token starts an attribute, a call or a subscript after an operand.
    pub fn is_trailer(self) -> bool {
        matches!(self, Self::Dot | Self::OpenParen | Self::OpenBracket)
    }

    /// The keyword with this spelling, or [`Token::Name`].
    pub fn from_word(word: &[u8]) -> Self {
        let (Some(first), 2..=8) = (word.first(), word.len()) else { return Self::Name };
        let mut at = KEYWORDS.partition_point(|(spelling, _)| spelling[0] < *first);
        while let Some((spelling, token)) = KEYWORDS.get(at)
            && spelling[0] == *first
        {
            if spelling.get(word.len()) == Some(&0) && spelling.iter().zip(word).all(|(a, b)| a == b) {
                return *token;
            }
            at += 1;
        }
        Self::Name
    }
}

const fn padded(word: &str) -> [u8; 9] {
    let mut bytes = [0; 9];
    bytes.split_at_mut(word.len()).0.copy_from_slice(word.as_bytes());
    bytes
}

/// Sorted by spelling.
static KEYWORDS: [([u8; 9], Token); 35] = [
    (padded("False"), Token::False),
    (padded("None"), Token::None),
    (padded("True"), Token::True),
    (padded("and"), Token::And),
    (padded("as"), Token::As),
    (padded("assert"), Token::Assert),
    (padded("async"), Token::Async),
    (padded("await"), Token::Await),
    (padded("break"), Token::Break),
    (padded("class"), Token::Class),
    (padded("continue"), Token::Continue),
    (padded("def"), Token::Def),
    (padded("del"), Token::Del),
    (padded("elif"), Token::Elif),
    (padded("else"), Token::Else),
    (padded("except"), Token::Except),
    (padded("finally"), Token::Finally),
    (padded("for"), Token::For),
    (padded("from"), Token::From),
    (padded("global"), Token::Global),
    (padded("if"), Token::If),
    (padded("import"), Token::Import),
    (padded("in"), Token::In),
    (padded("is"), Token::Is),
    (padded("lambda"), Token::Lambda),
    (padded("nonlocal"), Token::Nonlocal),
    (padded("not"), Token::Not),
    (padded("or"), Token::Or),
    (padded("pass"), Token::Pass),
    (padded("raise"), Token::Raise),
    (padded("return"), Token::Return),
    (padded("try"), Token::Try),
    (padded("while"), Token::While),
    (padded("with"), Token::With),
    (padded("yield"), Token::Yield),
];
