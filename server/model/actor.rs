//! Who acts: the user, or an agent.

use std::fmt;

use compact_str::CompactString;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    User,
    Agent {
        /// What the log records, such as `cli` or `mcp:<client>`.
        name: CompactString,
        /// Tells agents of one name apart. An agent that gave itself a label has none.
        connection: Option<Connection>,
    },
}

/// One run of the MCP server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Connection(pub u32);

const USER: &str = "user";

impl Actor {
    pub fn agent(name: &str) -> Actor {
        Actor::Agent { name: name.into(), connection: None }
    }

    /// The actor of a command that no person has confirmed.
    pub fn script() -> Actor {
        Actor::agent("cli")
    }

    /// The actor that an event names.
    pub fn logged_as(name: &str) -> Actor {
        if name == USER { Actor::User } else { Actor::agent(name) }
    }

    pub fn is_user(&self) -> bool {
        *self == Actor::User
    }

    pub fn name(&self) -> &str {
        match self {
            Actor::User => USER,
            Actor::Agent { name, .. } => name,
        }
    }

    pub fn connection(&self) -> Option<Connection> {
        match self {
            Actor::User => None,
            Actor::Agent { connection, .. } => *connection,
        }
    }

    /// What a claim records as its `owner`.
    pub fn owner_name(&self) -> String {
        match self.connection() {
            Some(connection) => format!("{}#{connection}", self.name()),
            None => self.name().to_owned(),
        }
    }
}

impl Connection {
    pub fn parse(text: &str) -> Option<Connection> {
        u32::from_str_radix(text, 16).ok().map(Connection)
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl serde::Serialize for Connection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
