-- +goose Up

create table users (
    id uuid primary key,
    name text not null check (name <> ''),
    email text unique check (email = lower(email)),
    -- The user that the Hub made at its first start, whose tokens are in its own home.
    is_owner boolean not null default false,
    is_admin boolean not null default false,
    is_service boolean not null default false,
    is_disabled boolean not null default false,
    -- argon2id, in the PHC string format.
    password_hash text check (password_hash is null or email is not null),
    -- Who they are to an OIDC provider.
    oidc_issuer text,
    oidc_subject text check ((oidc_subject is null) = (oidc_issuer is null)),
    -- A browser that signed in under an earlier one is signed out.
    sign_in_epoch integer not null default 0,
    created_at timestamptz not null,
    check (not (is_admin and is_service))
);

create unique index users_by_name on users (lower(name));
create unique index users_by_identity on users (oidc_issuer, oidc_subject);
create unique index users_one_owner on users (is_owner) where is_owner;

create table workspaces (
    id uuid primary key,
    name text not null check (name <> ''),
    lease_ms bigint not null default 1800000 check (lease_ms >= 1000),
    context_snapshots boolean not null default true,
    require_design boolean not null default false,
    review text not null default 'none' check (review in ('none', 'agent', 'person')),
    -- For both limits, 0 stands for none.
    review_limit integer not null default 0 check (review_limit >= 0),
    attempt_limit integer not null default 3 check (attempt_limit >= 0),
    wakes text not null default 'on' check (wakes in ('on', 'paused')),
    -- Wakes count for an hour, and tokens and cost for a day. Here too, 0 stands for no limit.
    wake_depth integer not null default 5 check (wake_depth >= 0),
    session_wakes integer not null default 12 check (session_wakes >= 0),
    workspace_wakes integer not null default 60 check (workspace_wakes >= 0),
    session_tokens bigint not null default 5000000 check (session_tokens >= 0),
    workspace_tokens bigint not null default 20000000 check (workspace_tokens >= 0),
    session_cost double precision not null default 50 check (session_cost >= 0),
    workspace_cost double precision not null default 200 check (workspace_cost >= 0),
    is_archived boolean not null default false,
    created_at timestamptz not null
);

create table memberships (
    workspace_id uuid not null references workspaces,
    user_id uuid not null references users,
    role text not null check (role in ('viewer', 'member', 'maintainer', 'admin')),
    created_at timestamptz not null,
    primary key (workspace_id, user_id)
);

create index memberships_by_user on memberships (user_id);

-- How each working tree's skills and hooks stood when a command last ran there.
create table checkouts (
    workspace_id uuid not null references workspaces,
    user_id uuid not null references users,
    machine text not null,
    root text not null,
    status text not null check (status in ('current', 'missing', 'modified', 'unsupported', 'upgrade_available')),
    version text not null,
    hosts text[] not null,
    reported_at timestamptz not null,
    primary key (workspace_id, user_id, machine, root)
);

create table tokens (
    id uuid primary key,
    user_id uuid not null references users,
    name text not null check (name <> ''),
    kind text not null check (kind in ('personal', 'agent')),
    secret_hash bytea not null unique,
    -- When set, the only workspace that the token can see.
    workspace_id uuid references workspaces,
    created_at timestamptz not null,
    expires_at timestamptz,
    last_used_at timestamptz,
    revoked_at timestamptz
);

create index tokens_by_user on tokens (user_id, id);

create table login_links (
    secret_hash bytea primary key,
    user_id uuid not null references users,
    -- The token that asked for it, which the link and its browser session cannot outlive.
    token_id uuid references tokens,
    expires_at timestamptz not null
);

-- Links that set a password.
create table invitations (
    secret_hash bytea primary key,
    user_id uuid not null references users,
    expires_at timestamptz not null
);

-- CLIs that wait to be signed in.
create table devices (
    secret_hash bytea primary key,
    code text not null unique,
    machine text not null,
    -- Whoever has confirmed it.
    user_id uuid references users,
    expires_at timestamptz not null
);

-- Tries since the last that was right, for any address that has been typed.
create table password_tries (
    email text primary key,
    tries integer not null,
    expires_at timestamptz not null
);

-- The columns are those that scs's pgxstore expects.
create table browser_sessions (
    token text primary key,
    data bytea not null,
    expiry timestamptz not null
);

create index browser_sessions_by_expiry on browser_sessions (expiry);

-- The answer to each write that came with an idempotency key. There is no foreign key:
-- rows last a day, and every write would otherwise take a share of its user's row.
create table receipts (
    user_id uuid not null,
    key text not null,
    workspace_id uuid,
    request_digest bytea not null,
    response json not null,
    created_at timestamptz not null,
    primary key (user_id, key)
);

create index receipts_by_age on receipts (created_at);
