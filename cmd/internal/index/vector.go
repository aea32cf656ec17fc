package index

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"os"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"github.com/sinaris/sinaris/cmd/internal/secrets"
	"github.com/sinaris/sinaris/domain"
)

const (
	// embeddingBatch outlines are saved together, so that an interruption wastes few.
	embeddingBatch = 128
	// fusedDepth is how far down each ranking counts, and fusedDamping how little its first places stand out.
	fusedDepth, fusedDamping = 50, 10
)

// Unembedded returns the files that have no vector for their present outline; or, with all, every file.
func (x *Index) Unembedded(all bool) (paths []string, err error) {
	err = x.view(func(tx *bbolt.Tx) error {
		return eachRecord(tx, func(path string, r record) {
			if r.Skipped == 0 && (all || vectorOf(tx, path, r) == nil) {
				paths = append(paths, path)
			}
		})
	})
	return paths, err
}

// Outlines returns all that is sent to embed some files: for each its path and the names that it defines.
func (x *Index) Outlines(paths []string) (outlines []string, err error) {
	for batch := range slices.Chunk(paths, embeddingBatch) {
		texts := domain.Map(batch, func(path string) string {
			text, _ := x.text(path)
			return domain.Storable(outlineOf(path, text).text(path))
		})
		// One call for many, as each compiles its rules. It keeps line breaks, so each text keeps its number of lines.
		all, err := secrets.Redact(strings.Join(texts, "\n"), os.Environ())
		if err != nil {
			return nil, err
		}
		lines := strings.Split(all, "\n")
		for _, text := range texts {
			count := strings.Count(text, "\n") + 1
			outlines, lines = append(outlines, strings.Join(lines[:count], "\n")), lines[count:]
		}
	}
	return outlines, nil
}

// Embed stores a vector for each of some files.
func (x *Index) Embed(ctx context.Context, paths []string, embed func(context.Context, []string) ([][]float32, error), progress Progress) error {
	advance := progress(int64(len(paths)))
	for batch := range slices.Chunk(paths, embeddingBatch) {
		outlines, err := x.Outlines(batch)
		if err != nil {
			return err
		}
		vectors, err := embed(ctx, outlines)
		if err != nil {
			return err
		}
		if err := x.update(func(tx *bbolt.Tx) error { return putVectors(tx, batch, vectors) }); err != nil {
			return err
		}
		advance(len(batch))
	}
	return nil
}

// putVectors stores each as its outline's digest, and then a byte for each dimension. Only its direction matters.
func putVectors(tx *bbolt.Tx, paths []string, vectors [][]float32) error {
	for i, path := range paths {
		r, err := decodeRecord(tx.Bucket(filesBucket).Get([]byte(path)))
		if err != nil {
			return err
		}
		stored := binary.LittleEndian.AppendUint64(nil, r.Outline)
		largest := max(slices.Max(vectors[i]), -slices.Min(vectors[i]), math.SmallestNonzeroFloat32)
		for _, value := range vectors[i] {
			stored = append(stored, byte(math.Round(float64(value/largest*math.MaxInt8)+vectorZero)))
		}
		if err := tx.Bucket(vectorsBucket).Put([]byte(path), stored); err != nil {
			return err
		}
	}
	return nil
}

// vectorZero is the byte that stands for 0.
const vectorZero = 128

// vectorOf returns nil unless the file has one for its present outline.
func vectorOf(tx *bbolt.Tx, path string, r record) []byte {
	if vector, isCurrent := bytes.CutPrefix(tx.Bucket(vectorsBucket).Get([]byte(path)), binary.LittleEndian.AppendUint64(nil, r.Outline)); isCurrent {
		return vector
	}
	return nil
}

// nearest returns the files whose vectors point the query's way, closest first.
func nearest(tx *bbolt.Tx, files []*candidate, query []float32) (near []*candidate) {
	closeness := map[*candidate]float64{}
	for _, f := range files {
		vector := vectorOf(tx, f.path, f.record)
		if len(vector) != len(query) {
			continue
		}
		var product, square float32
		for i, stored := range vector {
			value := float32(stored) - vectorZero
			product, square = product+value*query[i], square+value*value
		}
		if product > 0 {
			near, closeness[f] = append(near, f), float64(product)/math.Sqrt(float64(square))
		}
	}
	slices.SortStableFunc(near, func(a, b *candidate) int { return cmp.Compare(closeness[b], closeness[a]) })
	return near
}

// fuse joins two rankings by reciprocal rank, since their scores do not compare.
func fuse(byWords, byMeaning []*candidate) (fused []*candidate) {
	scores := map[*candidate]float64{}
	for _, ranked := range [][]*candidate{byWords, byMeaning[:min(len(byMeaning), fusedDepth)]} {
		for place, f := range ranked {
			if scores[f] == 0 {
				fused = append(fused, f)
			}
			scores[f] += 1 / float64(fusedDamping+place)
			f.score = scores[f]
		}
	}
	slices.SortStableFunc(fused, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	return fused
}
