package s3

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"stepback/history/payload"
)

// storeOf serves files, given as a name and its content in turn.
func storeOf(files ...string) *Store {
	all := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		all[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return FromFS(all)
}

// outcome is the items with spaces between them, or the error.
func outcome(s *Store, r Request) string {
	var items []string
	err := s.Read(r, func(item Item) error {
		text := payload.JSON(item.Value)
		if item.Keyed {
			text = item.Key + "=" + text
		}
		items = append(items, text)
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(items, " ")
}

func gzipped(text string) string {
	var data bytes.Buffer
	w, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return data.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	return string(w.EncodeAll([]byte(text), nil))
}

func utf16LE(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	return string(data)
}

var (
	asJSON  = Request{InputType: "JSON"}
	asLines = Request{InputType: "JSONL"}
	asCSV   = Request{InputType: "CSV", CSVHeaderLocation: "FIRST_ROW"}
)

func pointing(to string) Request { return Request{InputType: "JSON", ItemsPointer: to} }

func given(delimiter string, headers ...string) Request {
	return Request{InputType: "CSV", CSVHeaderLocation: "GIVEN", CSVHeaders: headers, CSVDelimiter: delimiter}
}

func TestEveryEncodingGivesTheSameItems(t *testing.T) {
	for _, c := range []struct {
		request    Request
		text, want string
	}{
		{asJSON, "[1.0,\n {\"z\":\"é\",\"a\":null}]\n", `1.0 {"z":"é","a":null}`},
		{asJSON, `[]`, ``},
		{asJSON, `{"x":{"n":1},"":[2]}`, `x={"n":1} =[2]`},
		{pointing("/a~1b/1/c"), `{"skip":[{}],"a/b":[0,{"c":[7,8]}]}`, `7 8`},
		{pointing("/prices"), `{"prices":{"tea":2,"jam":3}}`, `tea=2 jam=3`},
		{Request{InputType: "JSON", MaxItems: 2}, `[1,2,never read`, `1 2`},
		{asLines, "1\n\n  \n{\"a\": 2}", `1 {"a":2}`},
		{asCSV, "a,b\n1,2,3\n\n4\n,\n \n", `{"a":"1","b":"2"} {"a":"4","b":""} {"a":"","b":""} {"a":" ","b":""}`},
		{asCSV, "a,\n1,2", `{"a":"1","":"2"}`},
		{asCSV, "a,b\n", ``},
		{asCSV, "a,b\r1,\"x\ry\"\r\r3,4\r", `{"a":"1","b":"x\ry"} {"a":"3","b":"4"}`},
		{asCSV, "a,b\n\"x,\n\n\"\"y\"\"\",5\" nail\n", `{"a":"x,\n\n\"y\"","b":"5\" nail"}`},
		{given("", "a", "b", "c"), `C:\\t\mp,\"x\,y,"\"\\"`, `{"a":"C:\\tmp","b":"\"x,y","c":"\"\\"}`},
		{given("PIPE", "a", "b"), `1,\|2|3`, `{"a":"1,|2","b":"3"}`},
		{given("SEMICOLON", "a", "b"), `1;""`, `{"a":"1","b":""}`},
		{given("SPACE", "a", "b"), `"1 2" 3`, `{"a":"1 2","b":"3"}`},
		{given("TAB", "a", "b"), "\t1 2", `{"a":"","b":"1 2"}`},
	} {
		for key, content := range map[string]string{
			"plain": c.text, "bom": "\ufeff" + c.text, "windows": utf16LE(strings.ReplaceAll(c.text, "\n", "\r\n")),
			"data.gz": gzipped(c.text), "data.zstd": zstandard(c.text),
		} {
			c.request.Bucket, c.request.Key = "b", key
			if got := outcome(storeOf("b/"+key, content), c.request); got != c.want {
				t.Errorf("%q as %s\n got %s\nwant %s", c.text, key, got, c.want)
			}
		}
	}
}

func TestMalformedObjects(t *testing.T) {
	cutShort := gzipped("[1,2,3]")[:18]
	for _, c := range []struct {
		request         Request
		key, text, want string
	}{
		{asJSON, "k", ``, "only blank text"},
		{asJSON, "k", `[1,`, "stops before the JSON value is complete"},
		{asJSON, "k", `[1,x]`, "it is not JSON: at byte 3"},
		{asJSON, "k", "[1]\n[2]", "InputType JSONL"},
		{asJSON, "k", `"a"`, "Attempting to map over non-iterable node. It is a JSON string"},
		{asJSON, "k", `{"name":"one record"}`, "Attempting to map over non-iterable node."},
		{pointing("/a/b"), "k", `{"a":{"c":1}}`, `ItemsPointer "/a/b": there is no "b" in the object`},
		{pointing("a"), "k", `{}`, "is not a JSON Pointer"},
		{pointing("/1"), "k", `["` + strings.Repeat("x", latestPointer) + `",[]]`, "the first 16 MB"},
		{asLines, "k", "1\n\n{oops}\n", "line 3, column 2"},
		{asLines, "k", strings.Repeat("1", largestItem+1), "item 0 has 8388609 bytes"},
		{asCSV, "k", "a,b,a\n", `CSV headers cannot contain duplicates. "a"`},
		{asCSV, "k", "a\n1\n\"2\n3\n", "line 3: a quote in this row is never closed"},
		{asCSV, "k", strings.Repeat("h", longestHeaders+1), "longer than 10 KiB"},
		{given(""), "k", "1", "there are no CSVHeaders"},
		{given("COLON", "a"), "k", "1", "CSVDelimiter must be"},
		{Request{InputType: "XML"}, "k", "", "InputType must be"},
		{Request{InputType: "PARQUET"}, "k", "a,b", "not a Parquet file"},
		{Request{InputType: "MANIFEST"}, "k", "{}", "needs a fileSchema"},
		{Request{InputType: "MANIFEST"}, "k", `{"fileFormat":"ORC"}`, `must be CSV, but is "ORC"`},
		{Request{InputType: "CSV", ManifestType: "ATHENA_DATA"}, "k", "\nb/part", "line 2 of the Athena manifest"},
		{asJSON, "k.gz", "[1,2,3,4,5,6]", "cannot be decompressed"},
		{asJSON, "k.gz", cutShort, "cannot be decompressed"},
		{asLines, "k.zstd", "1\n2\n3\n", "cannot be decompressed"},
	} {
		c.request.Bucket, c.request.Key = "b", c.key
		err := storeOf("b/"+c.key, c.text).Read(c.request, func(Item) error { return nil })
		if err == nil || errors.Is(err, ErrLimit) || !strings.HasPrefix(err.Error(), "s3://b/"+c.key+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestManifestsAndFlattening(t *testing.T) {
	store := storeOf(
		"b/inventory.json", `{"fileFormat":"CSV","fileSchema":"Bucket, Key","files":[{"key":"data/2.csv.gz"},{"key":"data/1.csv"}]}`,
		"b/athena.csv", "s3://b/data/1.csv\r\ns3://other/3.csv\r\n",
		"b/broken.csv", "s3://b/data/9.csv",
		"b/data/1.csv", "s,one\n", "b/data/2.csv.gz", gzipped(`"s","two"`), "other/3.csv", "s,three",
	)
	const one, two = `{"Bucket":"s","Key":"one"}`, `{"Bucket":"s","Key":"two"}`
	headers := []string{"Bucket", "Key"}
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{Key: "inventory.json", InputType: "MANIFEST"}, two + " " + one},
		{Request{Key: "inventory.json", ManifestType: "S3_INVENTORY", MaxItems: 1}, two},
		{Request{Key: "athena.csv", ManifestType: "ATHENA_DATA", InputType: "CSV", CSVHeaders: headers}, one + ` {"Bucket":"s","Key":"three"}`},
		{Request{Key: "broken.csv", ManifestType: "ATHENA_DATA", InputType: "JSONL"}, "s3://b/data/9.csv: the key does not exist (NoSuchKey)"},
		{Request{List: true, Prefix: "data/", Transformation: "LOAD_AND_FLATTEN", InputType: "CSV", CSVHeaders: headers}, one + " " + two},
		{Request{Key: "data/1.csv", InputType: "CSV", MaxItems: -1}, "field MaxItems must be positive"},
	} {
		c.request.Bucket = "b"
		if got := outcome(store, c.request); got != c.want {
			t.Errorf("%+v\n got %s\nwant %s", c.request, got, c.want)
		}
	}
}

func TestListing(t *testing.T) {
	at := time.Unix(1700000000, 5e8)
	store := FromFS(fstest.MapFS{
		"b/in/a/z": {Data: []byte("abc"), ModTime: at}, "b/in/a.txt": {}, "b/in/empty": {Mode: fs.ModeDir}, "b/inner": {}, "b/out": {},
	})
	for prefix, want := range map[string]string{
		"": "in/a.txt in/a/z in/empty/ inner out", "in": "in/a.txt in/a/z in/empty/ inner", "in/a": "in/a.txt in/a/z", "none/": "", "out/": "",
	} {
		var keys []string
		err := store.Read(Request{List: true, Bucket: "b", Prefix: prefix}, func(item Item) error {
			keys = append(keys, string(payload.Field(item.Value, "Key").(payload.String)))
			return nil
		})
		if got := strings.Join(keys, " "); err != nil || got != want {
			t.Errorf("%q lists %q (%v), want %q", prefix, got, err, want)
		}
	}
	const want = `{"Etag":"\"900150983cd24fb0d6963f7d28e17f72\"","Key":"in/a/z","LastModified":1700000000,"Size":3,"StorageClass":"STANDARD"}`
	if got := outcome(store, Request{List: true, Bucket: "b", Prefix: "in/a/"}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSourceAndTheCallersError(t *testing.T) {
	stop := errors.New("stop")
	for want, request := range map[string]Request{
		"s3://b":     {List: true, Bucket: "b"},
		"s3://b/d/k": {List: true, Bucket: "b", Transformation: "LOAD_AND_FLATTEN", InputType: "JSONL"},
	} {
		var sources []string
		err := storeOf("b/d/k", "1\n2", "b/l", "3").Read(request, func(item Item) error {
			sources = append(sources, item.Source)
			return stop
		})
		if !errors.Is(err, stop) || err.Error() != "stop" || strings.Join(sources, " ") != want {
			t.Errorf("got %v from %v, want %s", err, sources, want)
		}
	}
}

func TestWhatExpandsPastTheLimitsIsRefusedBeforeAnyItem(t *testing.T) {
	small := limits{items: 1000, bytes: 4 << 20, stretch: 1 << 20}
	for name, c := range map[string]struct {
		request Request
		text    string
	}{
		"one string":     {asJSON, `["` + strings.Repeat("x", 2<<20)},
		"spaces":         {asJSON, `[1,` + strings.Repeat(" ", 2<<20)},
		"blank lines":    {asLines, strings.Repeat("\n", 2<<20)},
		"one field":      {asCSV, "a\n\"" + strings.Repeat("x\n", 1<<20)},
		"tiny items":     {asLines, strings.Repeat("1\n", 1001)},
		"large items":    {asLines, strings.Repeat(strings.Repeat("1", 1<<19)+"\n", 9)},
		"padded rows":    {given("", strings.Repeat("h", 10_000)), strings.Repeat("1\n", 999)},
		"large MaxItems": {Request{InputType: "JSONL", MaxItems: 900}, strings.Repeat(strings.Repeat("1", 1<<19)+"\n", 9)},
	} {
		c.request.Bucket, c.request.Key = "b", "k.gz"
		err := storeOf("b/k.gz", gzipped(c.text)).read(c.request, small, func(Item) error { return errors.New("an item came") })
		if !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "k.gz") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	few := Request{Bucket: "b", Key: "k.gz", InputType: "JSONL", MaxItems: 2}
	if err := storeOf("b/k.gz", gzipped(strings.Repeat("1\n", 3<<20))).read(few, small, func(Item) error { return nil }); err != nil {
		t.Errorf("the first items of a large object: %v", err)
	}
}

func BenchmarkAMillionItems(b *testing.B) {
	const record = `{"id":123456,"name":"a product"}`
	for _, c := range []struct{ inputType, key, content string }{
		{"CSV", "csv", "id,name\n" + strings.Repeat("123456,a product\n", 1e6)},
		{"JSON", "json", "[" + strings.Repeat(record+",", 1e6-1) + record + "]"},
		{"JSONL", "jsonl.gz", gzipped(strings.Repeat(record+"\n", 1e6))},
	} {
		store := storeOf("b/"+c.key, c.content)
		b.Run(c.key, func(b *testing.B) {
			for b.Loop() {
				if err := store.Read(Request{Bucket: "b", Key: c.key, InputType: c.inputType}, func(Item) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
