package domain

// The limits on what a caller may send. docs/limits.md lists them for users.
const (
	MaxNameLength  = 100 // Of a workspace, token, alias or label, in characters.
	MaxTitleLength = 500
	MaxLineLength  = 4_000 // Of a criterion, check, path or search.
	MaxTextLength  = 200_000
	MaxListLength  = 200 // Criteria, paths or labels on one task.

	MaxDependencies = 10_000
	MaxNesting      = 100       // Levels of parents and children.
	MaxCycleSearch  = 5_000_000 // Steps in tracing the cycles of one request.

	MaxDocumentBytes    = 1 << 20 // Of a proposal, a design, or all the guide's files together.
	MaxFrontMatterBytes = 16 << 10
	MaxGuideFiles       = 50
	MaxPhaseTasks       = 1_000 // In one design.
	MaxPhases           = 200   // In one milestone.
	MaxGuideMilestones  = 200
	MaxFindings         = 1_000

	MaxOptions      = 20      // Of one question.
	MaxOutputBytes  = 8 << 10 // The tail that is kept of a check's output.
	MaxDiffBytes    = 256 << 10
	MaxChangedFiles = 1_000

	MaxJourneys         = 500
	MaxCheckpoints      = 100
	MaxNoteLength       = 20_000   // Of a verdict on a checkpoint.
	MaxEvidenceBytes    = 10 << 20 // Of one file.
	MaxRunEvidenceBytes = 50 << 20
	MaxRunEvidenceFiles = 100

	MaxMemories    = 10_000 // In one workspace.
	MaxMemoryFiles = 20
	MaxPathBytes   = 1_000 // Of a file that is remembered or asked about.
	MaxDimensions  = 8_192 // Of an embedding.

	MaxSteps     = 100 // Of one run of a pipeline, over all its rounds.
	MaxStepBytes = 256 << 10

	MaxEntryLength = 100_000 // Of an entry's body, in characters.
	MaxDataBytes   = 64 << 10

	MaxSockets     = 10_000 // Of one Hub.
	MaxUserSockets = 2_000

	DefaultPageSize = 50
	MaxPageSize     = 500

	MaxRequestBytes  = 4 << 20
	MaxImportBytes   = 256 << 20
	MaxImportRecords = 200_000
	MaxImportLinks   = 1_000_000

	MaxExportBytes     = 2 << 30 // Of an export that is imported.
	MaxExportLineBytes = 32 << 20
)
