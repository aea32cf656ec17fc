package db

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// uuidCodec passes our ids as their bytes. Left to itself, pgx would turn each into text and back, which is a tenth of a claim's work.
type uuidCodec struct {
	pgtype.UUIDCodec
}

func (c uuidCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, isOurs := value.(uuid.UUID); isOurs && format == pgtype.BinaryFormatCode {
		return uuidPlan{}
	}
	return c.UUIDCodec.PlanEncode(types, oid, format, value)
}

func (c uuidCodec) PlanScan(types *pgtype.Map, oid uint32, format int16, target any) pgtype.ScanPlan {
	if _, isOurs := target.(*uuid.UUID); isOurs && format == pgtype.BinaryFormatCode {
		return uuidPlan{}
	}
	return c.UUIDCodec.PlanScan(types, oid, format, target)
}

type uuidPlan struct{}

func (uuidPlan) Encode(value any, buffer []byte) ([]byte, error) {
	id := value.(uuid.UUID)
	return append(buffer, id[:]...), nil
}

// Scan takes a null as the nil id, as [uuid.UUID.Scan] does.
func (uuidPlan) Scan(source []byte, target any) error {
	if source == nil {
		return nil
	}
	return target.(*uuid.UUID).UnmarshalBinary(source)
}
