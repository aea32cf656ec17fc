version: "2"
sql:
  - engine: postgresql
    schema: ../migrations
    queries: query
    gen:
      go:
        package: query
        out: query
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        query_parameter_limit: 3
        initialisms: [id, ids, ms, oidc, url, usd]
        rename:
          ids: IDs
          task_ids: TaskIDs
          dispatch_ids: DispatchIDs
          depends_on_ids: DependsOnIDs
          parent_ids: ParentIDs
          author_ids: AuthorIDs
          phase_ids: PhaseIDs
          milestone_ids: MilestoneIDs
          proposal_ids: ProposalIDs
          external_ids: ExternalIDs
          workspace_ids: WorkspaceIDs
        overrides:
          - { db_type: uuid, go_type: github.com/google/uuid.UUID }
          - { db_type: uuid, nullable: true, go_type: { import: github.com/google/uuid, type: UUID, pointer: true } }
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { import: time, type: Time, pointer: true } }
