package task

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
)

// likeness is what a record keeps when it is renumbered: its title, and the folder or tag that its id starts with.
type likeness struct {
	group, title string
}

func likenessOf(externalID, title string) likeness {
	return likeness{externalID[:strings.IndexAny(externalID, "/:")+1], domain.OneLine(title)}
}

// renumbered returns the new external ids of the tasks whose records have moved, as happens when a checklist gains a box or
// a tool uses an id again. Going by id alone would turn one task into another, with its dependants and its history.
func renumbered(records []Record, sources []query.TaskSourceListRow) map[int64]string {
	stored := make(map[string]query.TaskSourceListRow, len(sources))
	for _, source := range sources {
		stored[source.ExternalID] = source
	}
	// A record is astray unless its id's task has its title.
	astray, retitled := map[likeness][]Record{}, map[string]bool{}
	for i := 0; i < len(records) && len(sources) > 0; i++ {
		record, own := records[i], likenessOf(records[i].ExternalID, records[i].Title)
		if retitled[record.ExternalID] = stored[record.ExternalID].Title != own.title; retitled[record.ExternalID] {
			astray[own] = append(astray[own], record)
		}
	}

	renamed := map[int64]string{}
	var displaced []query.TaskSourceListRow
	for _, source := range sources {
		own := likenessOf(source.ExternalID, source.Title)
		isRetitled, isListed := retitled[source.ExternalID]
		if len(astray[own]) != 1 || (isListed && !isRetitled) {
			continue
		}
		record := astray[own][0]
		holder, isTaken := stored[record.ExternalID]
		isAsOld := record.CreatedAt.IsZero() || believable(record.CreatedAt).Equal(source.CreatedAt)
		if isAsOld && (isListed || isTaken) {
			renamed[source.TaskID] = record.ExternalID
			displaced = append(displaced, holder)
			delete(astray, own)
		}
	}
	for _, holder := range displaced {
		if holder.TaskID != 0 && renamed[holder.TaskID] == "" {
			renamed[holder.TaskID] = fmt.Sprintf("%s#%s", holder.ExternalID, domain.TaskID(holder.TaskID))
		}
	}
	return renamed
}

func (p *importPlan) rename(ctx context.Context, tx *store.Tx, format string) error {
	if len(p.renamed) == 0 {
		return nil
	}
	var ids []int64
	var externalIDs []string
	for id, externalID := range p.renamed {
		ids, externalIDs = append(ids, id), append(externalIDs, externalID)
	}
	if err := tx.TaskSetExternalIDs(ctx, tx.Actor.Workspace.ID, ids, externalIDs); err != nil {
		return err
	}
	return tx.TaskSourceRename(ctx, tx.Actor.Workspace.ID, format, ids)
}
