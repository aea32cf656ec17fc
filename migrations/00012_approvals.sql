-- +goose Up

-- Stage i needs people[i] people who have at least roles[i].
create table approval_chains (
    workspace_id uuid not null references workspaces,
    kind text not null check (kind in ('design', 'review', 'release', 'patch')),
    roles text[] not null check (cardinality(roles) >= 1 and roles <@ '{member,maintainer,admin}'),
    people integer[] not null check (cardinality(people) = cardinality(roles) and 1 <= all (people)),
    authors_count boolean not null,
    primary key (workspace_id, kind)
);

-- Requests for approval. A task in review is its own request. No status is stored: it follows from the chain and the votes.
create table approvals (
    workspace_id uuid not null references workspaces,
    id bigint not null check (id >= 1),
    kind text not null,
    subject text not null,
    revision text not null,
    title text not null,
    diff text not null,
    -- The users whose vote does not count, unless the chain says so.
    author_ids uuid[] not null,
    asked_by text not null,
    -- The session that asked last, if one did.
    asker_id uuid,
    -- It is false once it has been carried out, or another revision has been asked for.
    is_current boolean not null,
    created_at timestamptz not null,
    primary key (workspace_id, id),
    unique (workspace_id, kind, subject, revision),
    foreign key (workspace_id, asker_id) references sessions
);

create unique index approvals_current on approvals (workspace_id, kind, subject) where is_current;

-- Each person's last word on a revision.
create table votes (
    workspace_id uuid not null references workspaces,
    kind text not null,
    subject text not null,
    revision text not null,
    user_id uuid not null references users,
    -- Votes count in this order.
    turn integer not null,
    name text not null,
    role text not null,
    is_yes boolean not null,
    message text not null,
    created_at timestamptz not null,
    primary key (workspace_id, kind, subject, revision, user_id)
);
