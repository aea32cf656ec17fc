package importing

import (
	"context"
	"fmt"
	"strings"

	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
)

// identity is what a record keeps when it is renumbered: its title, and the folder or tag that its id starts with.
type identity struct {
	group, title string
}

func identityOf(externalID, title string) identity {
	return identity{externalID[:strings.IndexAny(externalID, "/:")+1], domain.OneLine(title)}
}

// renumbered returns the new external ids of the tasks whose records have moved, as happens when a checklist gains a box or
// a tool uses an id again. Going by id alone would turn one task into another, with its dependants and its history.
func renumbered(records []Record, sources []query.TaskSourceListRow) map[int64]string {
	stored := make(map[string]query.TaskSourceListRow, len(sources))
	for _, source := range sources {
		stored[source.ExternalID] = source
	}
	// A record has moved unless its id's task has its title.
	moved, retitled := map[identity][]Record{}, map[string]bool{}
	for i := 0; i < len(records) && len(sources) > 0; i++ {
		record, own := records[i], identityOf(records[i].ExternalID, records[i].Title)
		if retitled[record.ExternalID] = stored[record.ExternalID].Title != own.title; retitled[record.ExternalID] {
			moved[own] = append(moved[own], record)
		}
	}

	renamed := map[int64]string{}
	var displaced []query.TaskSourceListRow
	for _, source := range sources {
		own := identityOf(source.ExternalID, source.Title)
		isRetitled, isListed := retitled[source.ExternalID]
		if len(moved[own]) != 1 || (isListed && !isRetitled) {
			continue
		}
		record := moved[own][0]
		holder, isTaken := stored[record.ExternalID]
		isAsOld := record.CreatedAt.IsZero() || storableTime(record.CreatedAt).Equal(source.CreatedAt)
		if isAsOld && (isListed || isTaken) {
			renamed[source.TaskID] = record.ExternalID
			displaced = append(displaced, holder)
			delete(moved, own)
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
	if err := task.SetExternalIDs(ctx, tx, ids, externalIDs); err != nil {
		return err
	}
	return tx.TaskSourceRename(ctx, tx.Actor.Workspace.ID, format, ids)
}
