//! What prompt-freeze knows about lists of tools.

use docket_core::digest::Sha256;
use docket_core::json::Value;

/// The name of a tool, which is at its top level or inside one wrapper such as `function`.
pub fn name<'a>(tool: &'a Value<'_>) -> Option<&'a str> {
    let own = |value: &'a Value<'_>| value.get("name")?.as_str();
    own(tool).or_else(|| tool.as_object()?.iter().find_map(|member| own(&member.value)))
}

/// An MCP server's reply to `tools/list`.
///
/// Two replies of an unchanged server can differ in their request id, metadata, cursor and order of tools.
pub struct Reply<'a> {
    /// The value of `result.tools`, which is an array.
    pub tools: &'a Value<'a>,
    /// Whether the server has another page of tools.
    pub has_more: bool,
}

impl<'a> Reply<'a> {
    pub fn of(schema: &'a Value<'a>) -> Option<Self> {
        let result = schema.get("jsonrpc").and(schema.get("result"))?;
        let tools = result.get("tools").filter(|tools| tools.as_array().is_some())?;
        Some(Self { tools, has_more: result.get("nextCursor").is_some_and(|cursor| !cursor.is_null()) })
    }

    /// A hash of what the server offers. docs/formats/freeze.md specifies it.
    pub fn hash(&self) -> Sha256 {
        let mut tools: Vec<_> =
            self.tools.as_array().unwrap_or_default().iter().map(Value::canonical).collect();
        tools.sort_unstable();
        Sha256::of(format!("[{}]{}", tools.join(","), if self.has_more { "+" } else { "" }))
    }
}
