//! The message and the stack trace of a .NET exception.

use super::origin::Origin;
use crate::testlog::Reason;
use crate::text::AnyOf;

/// Returns the reason in the lines of a message and its trace.
pub(crate) fn reason(lines: &[&str]) -> Reason {
    let (mut reason, mut origin) = (Reason::default(), Origin::default());
    for line in lines.iter().map(|line| line.trim()) {
        match line.strip_prefix("at ").and_then(|frame| frame.split_once('(')) {
            Some((method, rest)) if method.contains('.') && !method.contains(' ') => {
                add_frame(&mut origin, method, rest)
            }
            // Microsoft.Testing.Platform says which assembly a test is from.
            _ if line.starts_with("from ") && line.contains(".dll (") => {}
            _ if line.starts_with_any(&["--- End of ", "Stack Trace:"]) => {}
            _ => reason.push(line.trim_start_matches("Error Message:")),
        }
    }
    origin.add_to(&mut reason);
    reason.or_unseen()
}

/// Reads the two parts of `Depot.Fees.Late(Int32 days) in /src/Fees.cs:line 14`. A library's frame may have a path too.
fn add_frame(origin: &mut Origin, method: &str, rest: &str) {
    const LIBRARIES: &[&str] =
        &["System.", "Microsoft.", "Xunit.", "NUnit.", "FluentAssertions.", "Shouldly.", "Moq."];
    if let Some((path, _)) = rest.split_once(") in ").and_then(|(_, place)| place.rsplit_once(':'))
        && !method.starts_with_any(LIBRARIES)
    {
        // The compiler names a lambda or an `async` body after its method, with a number: `<Late>b__0_1`.
        let generated =
            method.rsplit_once('>').and_then(|(start, _)| start.rsplit_once('<')).map(|(_, name)| name);
        origin.add_outer(path, generated.or(method.rsplit('.').next()).unwrap_or_default());
    }
}
