//! The one table of what credentials look like.
//!
//! Issuers lengthen their tokens, so a row gives a least length and the match runs to the end of its
//! alphabet. Only a prefix that occurs by chance is held to a greatest length too.

use super::cursor::Alphabet::{self, *};
use super::token::{Start, Token};

pub(super) struct Shape {
    pub kind: &'static str,
    /// Fixed text, one of which is in or just before every secret of this shape.
    pub markers: &'static [&'static str],
    pub form: Form,
}

pub(super) enum Form {
    /// The marker is a prefix.
    Prefixed(Token),
    /// The marker lies inside the secret, with this many characters before it and at least this many after.
    Signed {
        before: usize,
        after: usize,
        alphabet: Alphabet,
    },
    /// The marker is a name, and the secret is the Base64 value given to it, of at least this length.
    Named(usize),
    Jwt,
    PrivateKey,
    UrlPassword,
    Authorization,
}

/// A prefix that means a token wherever it stands.
const fn anywhere(alphabet: Alphabet, shortest: usize) -> Form {
    Form::Prefixed(Token { start: Start::Anywhere, alphabet, shortest, longest: usize::MAX })
}

/// A prefix that can also be the end of a word, as `sk-` is of `task-`.
const fn word(alphabet: Alphabet, shortest: usize) -> Form {
    Form::Prefixed(Token { start: Start::Word, alphabet, shortest, longest: usize::MAX })
}

/// A prefix that any long stretch of Base64 holds somewhere.
const fn alone(alphabet: Alphabet, shortest: usize, longest: usize) -> Form {
    Form::Prefixed(Token { start: Start::Alone, alphabet, shortest, longest })
}

const fn shape(kind: &'static str, markers: &'static [&'static str], form: Form) -> Shape {
    Shape { kind, markers, form }
}

#[rustfmt::skip]
const GITLAB: &[&str] = &[
    "glpat-", "gloas-", "gldt-", "glrt-", "glrtr-", "glcbt-", "glptt-", "glft-", "glimt-", "glagent-", "glwt-",
    "glsoat-", "glffct-",
];
const AWS_KEY_ID: Form =
    Form::Prefixed(Token { start: Start::Word, alphabet: Capitals, shortest: 16, longest: 20 });
const AWS_SECRET_NAMES: &[&str] =
    &["_access_key", "_ACCESS_KEY", "AccessKey", "aws_secret_key", "AWS_SECRET_KEY"];
const SLACK_HOOKS: &[&str] =
    &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"];

#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    shape("age-key", &["AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1"], anywhere(Base62, 40)),
    shape("anthropic-key", &["sk-ant-"], anywhere(Base64Url, 24)),
    shape("auth-header", &["uthorization", "UTHORIZATION"], Form::Authorization),
    shape("aws-access-key", &["AKIA", "ASIA"], AWS_KEY_ID),
    shape("aws-secret-key", AWS_SECRET_NAMES, Form::Named(40)),
    shape("azure-key", &["AccountKey"], Form::Named(40)),
    shape("azure-key", &["+ASt"], Form::Signed { before: 76, after: 8, alphabet: Base64 }),
    shape("azure-key", &["JQQJ99"], Form::Signed { before: 52, after: 18, alphabet: Base62 }),
    shape("cargo-token", &["cio"], alone(Base62, 32, 32)),
    shape("cloudflare-token", &["cfk_", "cfut_", "cfat_"], anywhere(Base62, 40)),
    shape("digitalocean-token", &["dop_v1_", "doo_v1_", "dor_v1_"], anywhere(Base62, 40)),
    shape("entra-secret", &["7Q~", "8Q~"], Form::Signed { before: 3, after: 31, alphabet: Unreserved }),
    shape("github-token", &["ghp_", "gho_", "ghu_", "ghr_", "github_pat_"], anywhere(Word, 30)),
    shape("github-token", &["ghs_"], word(Dotted, 30)),
    shape("gitlab-token", GITLAB, anywhere(Dotted, 20)),
    shape("google-api-key", &["AIza"], alone(Base64Url, 35, 48)),
    shape("huggingface-token", &["hf_"], word(Base62, 34)),
    shape("jwt", &["eyJ"], Form::Jwt),
    shape("npm-token", &["npm_"], word(Base62, 36)),
    shape("nuget-key", &["oy2"], alone(Base32, 43, 43)),
    shape("openai-key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], word(Base64Url, 24)),
    shape("openai-key", &["sk-"], word(Base62, 40)),
    shape("private-key", &["BEGIN "], Form::PrivateKey),
    shape("pypi-token", &["pypi-"], word(Base64Url, 85)),
    shape("sendgrid-key", &["SG."], word(Dotted, 60)),
    shape("sentry-token", &["sntryu_", "sntrys_", "sntrya_", "sntryi_", "sntrym_"], anywhere(Token68, 30)),
    shape("shopify-token", &["shpat_", "shpca_", "shppa_", "shpss_"], anywhere(Base62, 32)),
    shape("slack-token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-"], anywhere(Base64Url, 16)),
    shape("slack-token", &["xapp-", "xoxe."], word(Dotted, 24)),
    shape("slack-webhook", SLACK_HOOKS, anywhere(Base64, 40)),
    shape("stripe-key", &["sk_live_", "rk_live_", "sk_test_", "rk_test_"], word(Base62, 10)),
    shape("supabase-key", &["sb_secret_"], anywhere(Base64Url, 20)),
    shape("twilio-key", &["SK"], alone(Hex, 32, 32)),
    shape("url-password", &["://"], Form::UrlPassword),
    shape("vault-token", &["hvs.", "hvb.", "hvr."], word(Base64Url, 24)),
];

/// The kind of every shape, in order, each once.
pub const KINDS: &[&str] = {
    const LIST: ([&str; SHAPES.len()], usize) = {
        let (mut kinds, mut count, mut row) = ([""; SHAPES.len()], 0, 0);
        while row < SHAPES.len() {
            if row == 0 || !SHAPES[row].kind.eq_ignore_ascii_case(SHAPES[row - 1].kind) {
                kinds[count] = SHAPES[row].kind;
                count += 1;
            }
            row += 1;
        }
        (kinds, count)
    };
    LIST.0.split_at(LIST.1).0
};
