package s3

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func parquetOf[Row any](t *testing.T, rows []Row, options ...parquet.WriterOption) string {
	t.Helper()
	var data bytes.Buffer
	if err := parquet.Write(&data, rows, options...); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

var asParquet = Request{Bucket: "b", Key: "k", InputType: "PARQUET"}

type parcel struct {
	Name    string           `parquet:"name"`
	Note    *string          `parquet:"note,optional"`
	Lines   []line           `parquet:"lines,list"`
	Counts  map[string]int32 `parquet:"counts"`
	Address *struct {
		City string `parquet:"city"`
		Zip  int32  `parquet:"zip"`
	} `parquet:"address,optional"`
}

type line struct {
	SKU   string  `parquet:"sku"`
	Sizes []int64 `parquet:"sizes"`
}

func parcels() []parcel {
	return []parcel{{Name: "a", Note: new("é"), Lines: []line{{"x", []int64{1, 2}}, {"y", nil}}, Counts: map[string]int32{"k": -1}}, {Name: "b"}}
}

func TestParquetKeepsItsNestingAndColumnOrder(t *testing.T) {
	const want = `{"name":"a","note":"é","lines":[{"sku":"x","sizes":[1,2]},{"sku":"y","sizes":[]}],"counts":{"k":-1},"address":null} ` +
		`{"name":"b","note":null,"lines":[],"counts":{},"address":null}`
	for _, option := range []parquet.WriterOption{
		parquet.Compression(&parquet.Snappy), parquet.Compression(&parquet.Gzip), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(1),
	} {
		if got := outcome(storeOf("b/k", parquetOf(t, parcels(), option)), asParquet); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestParquetTypes(t *testing.T) {
	type row struct {
		Yes   bool
		Big   uint64
		Small float32
		NaN   float64
		Bytes []byte
		Day   int32    `parquet:",date"`
		At    int64    `parquet:",timestamp(millisecond)"`
		Price int64    `parquet:",decimal(2:10)"`
		Debt  [2]byte  `parquet:",decimal(1:4)"`
		ID    [16]byte `parquet:",uuid"`
	}
	data := parquetOf(t, []row{{true, math.MaxUint64, 0.1, math.NaN(), []byte{0xff}, 365, 1500, 1250, [2]byte{0xff, 0xfb}, [16]byte{15: 1}}})
	const want = `{"Yes":true,"Big":18446744073709551615,"Small":0.1,"NaN":null,"Bytes":"/w==","Day":"1971-01-01",` +
		`"At":"1970-01-01T00:00:01.5Z","Price":12.50,"Debt":-0.5,"ID":"00000000-0000-0000-0000-000000000001"}`
	if got := outcome(storeOf("b/k", data), asParquet); got != want {
		t.Errorf("got %s", got)
	}
}

func TestParquetRowsAreCounted(t *testing.T) {
	store, small := storeOf("b/k", parquetOf(t, make([]struct{ N int32 }, 300))), standardLimits()
	if got := strings.Count(outcome(store, asParquet), `{"N":0}`); got != 300 {
		t.Errorf("got %d rows", got)
	}
	small.items = 299
	if err := store.read(asParquet, small, func(Item) error { return errors.New("an item came") }); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedParquetGivesItemsOrAnErrorThatNamesIt(t *testing.T) {
	data := parquetOf(t, parcels())
	for at := range len(data) {
		damaged := []byte(data)
		damaged[at] ^= 0x15
		err := storeOf("b/k", string(damaged)).Read(asParquet, func(Item) error { return nil })
		if err != nil && !strings.HasPrefix(err.Error(), "s3://b/k: ") {
			t.Errorf("byte %d: %v", at, err)
		}
	}
}
