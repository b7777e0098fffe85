//! The one table of what credentials look like.
//!
//! Issuers lengthen their tokens, so a row gives a least length and the match runs to the end of its
//! alphabet. Only a prefix that occurs by chance is held to a greatest length too.

use super::cursor::Alphabet::{self, *};
use super::known;
use super::named::Role;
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
    /// The marker ends an issuer's name, and the secret is its Base64 value, of at least this length.
    Issued(usize),
    /// The marker ends a name that anyone might use, and the secret is its value.
    Named(Role),
    Jwt,
    PrivateKey,
    /// The marker precedes a user and a password, with this byte between them.
    UrlPassword(u8),
    GoDsn,
    CurlUser,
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
    "glsoat-", "glffct-", "GR1348941",
];
const AWS_KEY_ID: Form =
    Form::Prefixed(Token { start: Start::Word, alphabet: Capitals, shortest: 16, longest: 20 });
const AWS_SECRET_NAMES: &[&str] =
    &["_access_key", "_ACCESS_KEY", "AccessKey", "aws_secret_key", "AWS_SECRET_KEY"];
const SLACK_HOOKS: &[&str] =
    &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"];
const SLACK: &[&str] = &["xoxa-", "xoxb-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-"];
const STRIPE: &[&str] = &["sk_live_", "rk_live_", "sk_test_", "rk_test_", "sk_prod_", "rk_prod_"];
/// The first line of a PEM private key in Base64, as Kubernetes stores it: unlabelled, RSA, EC and OpenSSH.
const ENCODED_PEM: &[&str] = &[
    "LS0tLS1CRUdJTiBQUklWQVRF",
    "LS0tLS1CRUdJTiBSU0EgUFJJ",
    "LS0tLS1CRUdJTiBFQyBQUklW",
    "LS0tLS1CRUdJTiBPUEVOU1NI",
];

// The ends of names. Leaving out the first letter covers both `password` and `Password`.
const AWS_SESSION_NAMES: &[&str] =
    &["ws_session_token", "WS_SESSION_TOKEN", "mz-Security-Token", "mz-security-token"];
#[rustfmt::skip]
const PASSWORD_NAMES: &[&str] = &[
    "ssword", "SSWORD", "sswd", "SSWD", "ssphrase", "SSPHRASE", "pwd", "Pwd", "PWD", "_psw", "_PSW", "_pass", "_PASS",
];
#[rustfmt::skip]
const TOKEN_NAMES: &[&str] = &[
    "oken", "OKEN", "ecret", "ECRET", "key_base", "KEY_BASE", "key", "Key", "KEY", "auth", "_AUTH", "edentials",
    "EDENTIALS",
];

#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    shape("1password-token", &["ops_eyJ"], anywhere(Token68, 100)),
    shape("age-key", &["AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1"], anywhere(Base62, 40)),
    shape("alibaba-access-key", &["LTAI"], alone(Base62, 20, 20)),
    shape("anthropic-key", &["sk-ant-"], anywhere(Base64Url, 24)),
    shape("artifactory-token", &["AKCp"], alone(Base62, 69, 69)),
    shape("artifactory-token", &["cmVmd"], alone(Base62, 59, 59)),
    shape("atlassian-token", &["ATATT3"], word(Token68, 100)),
    shape("auth-header", &["thorization", "THORIZATION"], Form::Named(Role::Authorization)),
    shape("auth-header", &["earer"], Form::Named(Role::Token)),
    shape("aws-access-key", &["AKIA", "ASIA", "ABIA", "ACCA"], AWS_KEY_ID),
    shape("aws-bedrock-key", &["ABSK"], alone(Base64, 109, 280)),
    shape("aws-bedrock-key", &["bedrock-api-key-"], word(Base64, 28)),
    shape("aws-secret-key", AWS_SECRET_NAMES, Form::Issued(40)),
    shape("aws-session-token", AWS_SESSION_NAMES, Form::Issued(40)),
    shape("azure-key", &["AccountKey"], Form::Issued(40)),
    shape("azure-key", &["+ASt"], Form::Signed { before: 76, after: 8, alphabet: Base64 }),
    shape("azure-key", &["JQQJ99"], Form::Signed { before: 52, after: 18, alphabet: Base62 }),
    shape("brevo-key", &["xkeysib-"], anywhere(Base64Url, 64)),
    shape("cargo-token", &["cio"], alone(Base62, 32, 32)),
    shape("cloudflare-token", &["cfk_", "cfut_", "cfat_"], anywhere(Base62, 40)),
    shape("databricks-token", &["dapi"], word(Hex, 32)),
    shape("digitalocean-token", &["dop_v1_", "doo_v1_", "dor_v1_"], anywhere(Base62, 40)),
    shape("docker-token", &["dckr_pat_", "dckr_oat_"], anywhere(Base64Url, 24)),
    shape("doppler-token", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], word(Dotted, 40)),
    shape("dynatrace-token", &["dt0c01."], anywhere(Dotted, 80)),
    shape("entra-secret", &["7Q~", "8Q~"], Form::Signed { before: 3, after: 31, alphabet: Unreserved }),
    shape("facebook-token", &["EAAC", "EAAM"], alone(Base62, 100, 400)),
    shape("fly-token", &["fo1_", "fm1a_", "fm1r_", "fm2_"], word(Token68, 43)),
    shape("github-token", &["ghp_", "gho_", "ghu_", "ghr_", "github_pat_"], anywhere(Word, 30)),
    shape("github-token", &["ghs_"], word(Dotted, 30)),
    shape("gitlab-token", GITLAB, anywhere(Dotted, 20)),
    shape("google-api-key", &["AIza"], alone(Base64Url, 35, 48)),
    shape("google-oauth", &["GOCSPX-", "ya29."], word(Dotted, 24)),
    shape("grafana-token", &["glc_", "eyJrIjoi"], word(Base64, 32)),
    shape("grafana-token", &["glsa_"], word(Word, 32)),
    shape("groq-key", &["gsk_"], word(Base62, 48)),
    shape("heroku-key", &["HRKU-"], word(Base64Url, 36)),
    shape("huggingface-token", &["hf_", "api_org_"], word(Base62, 34)),
    shape("jwt", &["eyJ"], Form::Jwt),
    shape("linear-key", &["lin_api_"], anywhere(Base62, 40)),
    shape("new-relic-key", &["NRAK-", "NRII-"], word(Base64Url, 27)),
    shape("notion-token", &["ntn_"], word(Base62, 40)),
    shape("npm-token", &["npm_"], word(Base62, 36)),
    shape("nuget-key", &["oy2"], alone(Base32, 43, 43)),
    shape("openai-key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], word(Base64Url, 24)),
    shape("openai-key", &["sk-"], word(Base62, 40)),
    shape("openrouter-key", &["sk-or-v1-"], word(Base62, 40)),
    shape("openshift-token", &["sha256~"], word(Base64Url, 43)),
    shape("password", PASSWORD_NAMES, Form::Named(Role::Password)),
    shape("perplexity-key", &["pplx-"], word(Base62, 40)),
    shape("planetscale-token", &["pscale_tkn_", "pscale_oauth_", "pscale_pw_"], anywhere(Dotted, 32)),
    shape("postman-key", &["PMAK-"], word(Base64Url, 50)),
    shape("private-key", &["BEGIN "], Form::PrivateKey),
    shape("private-key", ENCODED_PEM, word(Base64, 100)),
    shape("pulumi-token", &["pul-"], word(Hex, 40)),
    shape("pypi-token", &["pypi-"], word(Base64Url, 65)),
    shape("rubygems-key", &["rubygems_"], word(Hex, 48)),
    shape("sendgrid-key", &["SG."], word(Dotted, 60)),
    shape("sentry-token", &["sntryu_", "sntrys_", "sntrya_", "sntryi_", "sntrym_"], anywhere(Token68, 30)),
    shape("shopify-token", &["shpat_", "shpca_", "shppa_", "shpss_"], anywhere(Base62, 32)),
    shape("slack-token", SLACK, anywhere(Base64Url, 16)),
    shape("slack-token", &["xapp-", "xoxe."], word(Dotted, 24)),
    shape("slack-webhook", SLACK_HOOKS, anywhere(Base64, 40)),
    shape("sonar-token", &["squ_", "sqp_", "sqa_"], word(Base62, 40)),
    shape("sourcegraph-token", &["sgp_"], word(Word, 40)),
    shape("square-token", &["sq0atp-", "sq0csp-"], anywhere(Base64Url, 22)),
    shape("stripe-key", STRIPE, word(Base62, 10)),
    shape("stripe-key", &["whsec_"], word(Base64, 32)),
    shape("supabase-key", &["sb_secret_"], anywhere(Base64Url, 20)),
    shape("teams-webhook", &["/IncomingWebhook/"], anywhere(Token68, 60)),
    shape("terraform-token", &[".atlasv1."], Form::Signed { before: 14, after: 60, alphabet: Base64Url }),
    shape("token", TOKEN_NAMES, Form::Named(Role::Token)),
    shape("twilio-key", &["SK"], alone(Hex, 32, 32)),
    shape("url-password", &["://", r":\/\/"], Form::UrlPassword(b':')),
    shape("url-password", &[":thin:"], Form::UrlPassword(b'/')),
    shape("url-password", &["@tcp("], Form::GoDsn),
    shape("url-password", &["-u ", "--user "], Form::CurlUser),
    shape("vault-token", &["hvs.", "hvb.", "hvr."], word(Base64Url, 24)),
];

/// Every kind of secret, in alphabetical order.
pub fn kinds() -> Vec<&'static str> {
    let mut kinds: Vec<_> = SHAPES.iter().map(|shape| shape.kind).chain([known::KIND]).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// Whether anyone can make a secret of this kind for a test, with no issuer involved.
pub(super) fn is_generic(kind: &str) -> bool {
    matches!(kind, "auth-header" | "jwt" | "password" | "private-key" | "token" | "url-password")
}

/// Of two secrets that start together, the one with the lower rank says more, and gives the mask its kind.
pub(super) fn rank(kind: &str) -> u8 {
    match kind {
        "password" | "token" => 3,
        known::KIND => 2,
        "auth-header" | "url-password" => 1,
        _ => 0,
    }
}
