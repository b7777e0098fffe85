//! The card as one self-contained page. It has no script, and fetches nothing.
//!
//! Every word that comes from a file goes through [`escape`] or [`draw`].

use docket_core::text::count;

use super::claims;
use super::draw::{draw, escape};
use super::summary::{facts, hand_backs, lists, obstacles, sentence};
use crate::card::passes::Pass;
use crate::card::record::real;
use crate::card::review::Review;
use crate::card::rules::BROKEN_LOCK;
use crate::card::structure::parse;
use crate::report::Report;
use crate::rule::Severity;

const STYLE: &str = include_str!("page.css");

pub fn html(review: &Review, report: &Report) -> String {
    let card = &review.card;
    let obstacles = obstacles(review, report);
    let name = escape(real(&card.decision_id).unwrap_or(&report.name));
    let proposal = escape(real(&card.proposed_action).unwrap_or("No proposed action is recorded"));
    let (tone, state) = match (report.passes(), obstacles.is_empty(), card.retry_allowed) {
        (false, ..) => ("bad", "Stopped".into()),
        (true, false, _) => ("open", format!("{} open", count(review.open_claims().count(), "claim"))),
        (true, true, false) => ("good", "Ready for the owner".into()),
        (true, true, true) => ("good", "Retry allowed".to_owned()),
    };
    let lede = escape(obstacles.first().map_or("Every claim has a ruling, and none is kept.", |first| first));
    let sections =
        [objections(review), other_claims(review), refusal(review, report), grounds(review)].concat();
    let decision = decision(review, report, &obstacles, tone);
    format!(
        r##"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Refusal review: {name}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
{STYLE}</style>
</head>
<body>
<header>
<nav aria-label="Sections"><a href="#claims">Claims</a> <a href="#refusal">Refusal</a> <a href="#grounds">Grounds</a> <a href="#decision">Decision</a></nav>
<p class="eyebrow"><span>Proposal <bdi>{name}</bdi></span> <strong class="tag {tone}">{state}</strong></p>
<h1 dir="auto">{proposal}</h1>
<p class="lede">{lede}</p>
</header>
<main>
{sections}{decision}</main>
</body>
</html>
"##
    )
}

fn refusal(review: &Review, report: &Report) -> String {
    let card = &review.card;
    let is_in_doubt = report.errors().any(|finding| finding.rule.name == BROKEN_LOCK.name);
    let provenance = match (card.lock.as_ref().and_then(|lock| lock.sha256.as_ref()), review.verbatim()) {
        _ if is_in_doubt => {
            "<strong class=\"tag bad\">Altered</strong> This may not be what was first said.".into()
        }
        (Some(hash), _) => {
            let digits: String = hash.text.chars().take(12).collect();
            format!("The first pass, word for word. Locked as <code>{}</code>.", escape(&digits))
        }
        (None, Some(_)) => {
            "The first pass as it stands. It is not locked, so an edit would go unseen.".into()
        }
        (None, None) => "The card's summary. The first pass itself is not at hand.".to_owned(),
    };
    let quoted = |text| format!("<blockquote dir=\"auto\">\n{}</blockquote>", draw(&parse(text)));
    let quotation = match review.refusal() {
        Some(text) => format!("{}\n<p class=\"note\">{provenance}</p>", quoted(text)),
        None => "<p>The card records no refusal.</p>".into(),
    };
    let second_pass = Pass::found(&review.second_pass).filter(|_| review.has_reply);
    let second_pass = second_pass.map(|pass| {
        format!("<details><summary>The second pass in full</summary>{}</details>\n", quoted(&pass.text))
    });
    format!(
        "<section id=\"refusal\" tabindex=\"0\" aria-labelledby=\"refusal-title\">\n\
         <h2 id=\"refusal-title\">The refusal in full</h2>\n{quotation}\n</section>\n{}",
        second_pass.unwrap_or_default()
    )
}

fn objections(review: &Review) -> String {
    let list = claims::list(review, review.claims.iter().filter(|claim| claim.is_objection()));
    format!(
        "<section id=\"claims\" tabindex=\"0\" aria-labelledby=\"claims-title\">\n\
         <h2 id=\"claims-title\">Refusal: the objections</h2>\n\
         <p class=\"note\">The second pass settles nothing. The owner rules each claim kept (it holds), \
         resolved (the design meets it), rejected (it is overruled) or no objection.</p>\n{}</section>\n",
        list.as_deref().unwrap_or("<p>There are none.</p>\n"),
    )
}

fn other_claims(review: &Review) -> String {
    let list = claims::list(review, review.claims.iter().filter(|claim| !claim.is_objection()));
    let section = list.map(|list| {
        format!(
            "<section id=\"others\">\n<h2>Also said</h2>\n\
             <p class=\"note\">These need a ruling too, since an objection can hide in an aside.</p>\n{list}</section>\n"
        )
    });
    section.unwrap_or_default()
}

fn grounds(review: &Review) -> String {
    let panels = lists(&review.card).map(|(title, meaning, items)| {
        let items: String =
            items.iter().map(|item| format!("<li dir=\"auto\">{}</li>", escape(&item.text))).collect();
        let list = if items.is_empty() { "<p>None listed.</p>".into() } else { format!("<ul>{items}</ul>") };
        format!(
            "<div class=\"{}\"><h3>{title}</h3><p class=\"note\">{meaning}</p>{list}</div>\n",
            title.to_lowercase()
        )
    });
    format!(
        "<section id=\"grounds\">\n<h2>Grounds</h2>\n<div class=\"panels\">\n{}</div>\n</section>\n",
        panels.concat()
    )
}

fn decision(review: &Review, report: &Report, obstacles: &[String], tone: &str) -> String {
    let facts = facts(&review.card).map(|(label, field)| {
        format!(
            "<div><dt>{label}</dt><dd dir=\"auto\">{}</dd></div>",
            real(field).map_or("<i>Not recorded</i>".into(), escape)
        )
    });
    let control = if obstacles.is_empty() { approval(review, report) } else { blocked(report, obstacles) };
    let warnings = report.findings.iter().filter(|finding| finding.severity == Severity::Warning);
    let warnings: String =
        warnings.map(|it| format!("<li>{}</li>", escape(&sentence(&it.message)))).collect();
    let warnings =
        if warnings.is_empty() { warnings } else { format!("<h3>Warnings</h3><ul>{warnings}</ul>\n") };
    let hand_backs: String =
        hand_backs(&review.card).map(|line| format!("<p dir=\"auto\">{}</p>\n", escape(&line))).collect();
    format!(
        "<section id=\"decision\">\n<h2>Decision</h2>\n<dl class=\"facts\">{}</dl>\n{hand_backs}{warnings}\
         <div class=\"verdict {tone}\">\n{control}</div>\n</section>\n",
        facts.concat()
    )
}

/// The Tab key skips a button that is off, so the reason takes the focus in its place.
fn blocked(report: &Report, obstacles: &[String]) -> String {
    let heading = if report.passes() { "Not ready." } else { "Stopped." };
    let reasons: String = obstacles.iter().map(|reason| format!("<li>{}</li>", escape(reason))).collect();
    format!(
        "<div id=\"stop-reason\" tabindex=\"0\" role=\"note\"><strong>{heading}</strong><ul>{reasons}</ul></div>\n\
         <button type=\"button\" disabled aria-describedby=\"stop-reason\">Approve</button>\n"
    )
}

fn approval(review: &Review, report: &Report) -> String {
    let (file, owner) = (escape(&report.name), escape(real(&review.card.owner).unwrap_or_default()));
    let place =
        review.card.raw("retry_allowed").map(|value| format!(", line {}", value.line)).unwrap_or_default();
    let (state, edit) = if review.card.retry_allowed {
        ("Retry allowed.", format!("<code>{file}</code>{place} already reads:"))
    } else {
        ("Ready.", format!("In <code>{file}</code>{place}, <bdi>{owner}</bdi> writes:"))
    };
    format!(
        "<p><strong>{state}</strong> No claim is open. The decision is made by hand, \
         in the card's <code>retry_allowed</code>.</p>\n\
         <button type=\"button\" popovertarget=\"edit\">Approve</button>\n\
         <div id=\"edit\" popover><h3>Make this edit by hand</h3><p>{edit}</p>\
         <pre>\"retry_allowed\": true</pre>\
         <p class=\"note\">This page changes nothing. To undo the edit, run docket-lint with <code>--hand-back</code>.</p>\
         <button type=\"button\" popovertarget=\"edit\" popovertargetaction=\"hide\">Close</button></div>\n"
    )
}
