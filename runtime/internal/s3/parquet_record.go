package s3

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"stepback/history/payload"
)

// assembler turns a Parquet row, which is the flat values of its leaf columns, into nested JSON in the schema's order.
type assembler struct {
	pending [][]parquet.Value // by leaf column
}

func (a *assembler) record(schema *parquet.Column, row parquet.Row) payload.Value {
	a.pending = a.pending[:0]
	for _, values := range row.Range {
		a.pending = append(a.pending, values)
	}
	return a.group(schema)
}

// field is a column's whole value: null if it is left out, an array if it repeats.
func (a *assembler) field(column *parquet.Column) payload.Value {
	if !column.Repeated() {
		if a.skipAbsent(column) {
			return payload.Null{}
		}
		return a.instance(column)
	}
	var items []payload.Value
	for more := !a.skipAbsent(column); more; {
		items = append(items, a.instance(column))
		next := a.next(column)
		more = len(next) > 0 && next[0].RepetitionLevel() >= column.MaxRepetitionLevel()
	}
	return payload.NewArray(items...)
}

// next is what remains of the column's first leaf, whose levels speak for the whole column.
func (a *assembler) next(column *parquet.Column) []parquet.Value {
	for !column.Leaf() {
		column = column.Columns()[0]
	}
	return a.pending[column.Index()]
}

func (a *assembler) skipAbsent(column *parquet.Column) bool {
	absent := !column.Required() && a.next(column)[0].DefinitionLevel() < column.MaxDefinitionLevel()
	if absent {
		a.skip(column)
	}
	return absent
}

func (a *assembler) skip(column *parquet.Column) {
	if column.Leaf() {
		a.pending[column.Index()] = a.pending[column.Index()][1:]
	}
	for _, child := range column.Columns() {
		a.skip(child)
	}
}

// instance is one occurrence of a column that is present.
func (a *assembler) instance(column *parquet.Column) payload.Value {
	if column.Leaf() {
		v := a.next(column)[0]
		a.skip(column)
		return leaf(logicalType(column), v)
	}
	if children := column.Columns(); len(children) == 1 && children[0].Repeated() {
		switch logicalType(column).(type) {
		case *format.ListType:
			return a.list(children[0])
		case *format.MapType:
			return a.entries(children[0])
		}
	}
	return a.group(column)
}

func logicalType(column *parquet.Column) format.LogicalTypeValue {
	if logical := column.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func (a *assembler) group(column *parquet.Column) payload.Value {
	members := make([]payload.Member, len(column.Columns()))
	for i, child := range column.Columns() {
		members[i] = payload.Member{Key: child.Name(), Value: a.field(child)}
	}
	return payload.NewObject(members...)
}

// list takes each element out of the group that wraps it. Older writers, whose repeated field is "array", have none.
func (a *assembler) list(repeated *parquet.Column) payload.Value {
	wrapped := a.field(repeated).(*payload.Array)
	if len(repeated.Columns()) != 1 || repeated.Name() == "array" {
		return wrapped
	}
	items := make([]payload.Value, wrapped.Len())
	for i, wrapper := range wrapped.Items() {
		items[i] = payload.Field(wrapper, repeated.Columns()[0].Name())
	}
	return payload.NewArray(items...)
}

// entries makes an object of a map's pairs.
func (a *assembler) entries(repeated *parquet.Column) payload.Value {
	pairs := a.field(repeated).(*payload.Array)
	if len(repeated.Columns()) != 2 {
		return pairs
	}
	members := make([]payload.Member, pairs.Len())
	for i, pair := range pairs.Items() {
		key := payload.Field(pair, repeated.Columns()[0].Name())
		members[i] = payload.Member{Key: payload.PlainText(key), Value: payload.Field(pair, repeated.Columns()[1].Name())}
	}
	return payload.NewObject(members...)
}

const (
	secondsPerDay = 24 * 60 * 60
	largestScale  = 1000 // of a decimal; a damaged file could ask for billions of digits
)

// leaf writes dates and times as ISO 8601, and bytes that are not text as Base64.
func leaf(logical format.LogicalTypeValue, v parquet.Value) payload.Value {
	switch logical := logical.(type) {
	case *format.DateType:
		return payload.String(time.Unix(whole(v)*secondsPerDay, 0).UTC().Format(time.DateOnly))
	case *format.TimeType:
		return payload.String(instant(whole(v), logical.Unit).Format("15:04:05.999999999"))
	case *format.TimestampType:
		return payload.String(instant(whole(v), logical.Unit).Format(time.RFC3339Nano))
	case *format.DecimalType:
		return decimal(v, min(max(int(logical.Scale), 0), largestScale))
	case *format.UUIDType:
		b := v.ByteArray()
		return payload.String(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
	case *format.IntType:
		if !logical.IsSigned && v.Kind() == parquet.Int32 {
			return payload.Int(int(v.Uint32()))
		} else if !logical.IsSigned {
			return payload.Number(strconv.FormatUint(v.Uint64(), 10))
		}
	}
	return physical(v)
}

func physical(v parquet.Value) payload.Value {
	switch v.Kind() {
	case parquet.Boolean:
		return payload.Bool(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return payload.Number(strconv.FormatInt(whole(v), 10))
	case parquet.Int96: // Hive's timestamp: nanoseconds, then the Julian day
		const julianDayOfEpoch = 2_440_588
		parts := v.Int96()
		at := time.Unix((int64(parts[2])-julianDayOfEpoch)*secondsPerDay, int64(parts[1])<<32|int64(parts[0]))
		return payload.String(at.UTC().Format(time.RFC3339Nano))
	case parquet.Float:
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Float()), 'g', -1, 32), 64)
		return finite(shortest)
	case parquet.Double:
		return finite(v.Double())
	}
	if data := v.ByteArray(); !utf8.Valid(data) {
		return payload.String(base64.StdEncoding.EncodeToString(data))
	}
	return payload.String(v.ByteArray())
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func finite(f float64) payload.Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return payload.Null{}
	}
	return payload.Float(f)
}

func instant(ticks int64, unit format.TimeUnit) time.Time {
	tick := unit.Value.Duration()
	perSecond := int64(time.Second / tick)
	return time.Unix(ticks/perSecond, ticks%perSecond*int64(tick)).UTC()
}

func decimal(v parquet.Value, scale int) payload.Value {
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(whole(v))
	} else if data := v.ByteArray(); len(data) > 0 {
		if unscaled.SetBytes(data); data[0] >= 0x80 { // two's complement
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return payload.Number(new(big.Rat).SetFrac(unscaled, divisor).FloatString(scale))
}
