package s3

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"stepback/history/payload"
)

func (r *reader) readParquet(content io.Reader, size int64) error {
	data, ok := content.(io.ReaderAt)
	if !ok {
		return errors.New("a Parquet file needs random access, which this store does not give")
	}
	file, err := openParquet(data, size)
	if err != nil {
		return err
	}
	for _, group := range file.Metadata().RowGroups {
		if group.TotalByteSize > largestRowGroup {
			return fmt.Errorf("a Parquet row group has %d bytes, and may have at most 256 MB", group.TotalByteSize)
		}
	}
	if r.rehearsing() {
		return r.countParquet(file)
	}
	for _, group := range file.RowGroups() {
		if err := r.readRowGroup(file.Root(), group); err != nil {
			return err
		}
	}
	return nil
}

func openParquet(data io.ReaderAt, size int64) (file *parquet.File, err error) {
	var tail [8]byte // the footer's length, then the magic word
	if _, err := data.ReadAt(tail[:], size-int64(len(tail))); err != nil || string(tail[4:]) != "PAR1" {
		return nil, errors.New("it is not a Parquet file, or is cut short")
	}
	if footer := binary.LittleEndian.Uint32(tail[:]); footer > largestFooter {
		return nil, fmt.Errorf("the Parquet footer has %d bytes, and may have at most 5 MB", footer)
	}
	err = guarded(func() (err error) {
		file, err = parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	})
	return file, err
}

// guarded runs code that trusts the file, as parquet-go does: on some damage it panics.
func guarded(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Parquet data is damaged: %v", cause)
		}
	}()
	if err := read(); err != nil {
		return fmt.Errorf("the Parquet data is damaged: %w", err)
	}
	return nil
}

// countParquet checks a file against the limits by its footer alone. Each value counts as much as a short member of a JSON object.
func (r *reader) countParquet(file *parquet.File) error {
	const valueSize = 16
	for _, group := range file.Metadata().RowGroups {
		rows := int(min(group.NumRows, int64(r.limits.items)+1))
		if r.items += rows; r.MaxItems > 0 && r.items >= r.MaxItems {
			return errEnough
		}
		if r.items > r.limits.items {
			return r.limits.tooMany()
		}
		for _, column := range group.Columns {
			if r.itemBytes += min(column.MetaData.NumValues, r.limits.bytes) * valueSize; r.itemBytes > r.limits.bytes {
				return r.limits.tooLarge()
			}
		}
	}
	return nil
}

func (r *reader) readRowGroup(schema *parquet.Column, group parquet.RowGroup) error {
	var rows parquet.Rows
	if err := guarded(func() error { rows = group.Rows(); return nil }); err != nil {
		return err
	}
	defer rows.Close()
	buffer, assembler := make([]parquet.Row, 64), assembler{}
	var records []payload.Value
	for done := false; !done; {
		records = records[:0]
		err := guarded(func() error {
			n, err := rows.ReadRows(buffer)
			for _, row := range buffer[:n] {
				records = append(records, assembler.record(schema, row))
			}
			if done = n == 0 || errors.Is(err, io.EOF); errors.Is(err, io.EOF) {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, record := range records {
			if err := r.emit(Item{}, record.Size(), func() (payload.Value, error) { return record, nil }); err != nil {
				return err
			}
		}
	}
	return nil
}
