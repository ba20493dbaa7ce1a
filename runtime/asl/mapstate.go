package asl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stepback/history"
	"stepback/history/lists"
)

const (
	maxLabel        = 40
	maxItemsPointer = 2000
	maxReadItems    = 100_000_000
	maxBatchBytes   = 256 << 10
)

func (s *stateCompiler) mapState(o *object) {
	m := &MapOptions{}
	s.Map = m
	m.Items = s.items(o)
	m.ItemSelector = s.template(o.one("ItemSelector", "Parameters"), beforeResult)
	m.MaxConcurrency = s.amount(o, "MaxConcurrency", bounds{0, unbounded, true})
	// AWS accepts the tolerances on an inline Map too.
	m.ToleratedCount = s.amount(o, "ToleratedFailureCount", bounds{0, unbounded, true})
	m.ToleratedPercentage = s.amount(o, "ToleratedFailurePercentage", bounds{0, 100, false})
	m.Label = s.label(o.get("Label"))
	m.Reader = s.itemReader(o.get("ItemReader"))
	m.Batcher = s.itemBatcher(o.get("ItemBatcher"))
	m.Writer = s.resultWriter(o.get("ResultWriter"))

	n := o.need("ItemProcessor", "Iterator")
	processor := s.part(n, "a processor", fieldSet{both: "StartAt States ProcessorConfig Comment"})
	inline := s.processorConfig(processor.get("ProcessorConfig")) && processor != nil && processor.vague == ""
	if inline {
		for _, key := range []string{"ItemReader", "ItemBatcher", "ResultWriter"} {
			if field := o.get(key); field != nil {
				s.atKey(field, "only a Distributed Map has "+quote(key),
					`add "ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "STANDARD"} to `+n.name())
			}
		}
	}
	inner := s.innerScope()
	if !inline {
		inner.container, inner.express = nil, m.ExpressChildren
	}
	s.compileInner(inner, n, processor)
}

// amount compiles a number that has a …Path twin.
func (s *stateCompiler) amount(o *object, key string, b bounds) *Expr {
	return s.dynamic(o.one(key, key+"Path"), s.within(b))
}

func (s *stateCompiler) items(o *object) *Expr {
	if n := o.get("ItemsPath"); n != nil {
		return s.path(n)
	}
	n := o.get("Items")
	if n != nil && !n.isArray() && !n.isObject() && !isJSONata(n.str()) {
		s.mustBe(n, "an array or a JSONata expression", jsonataAdvice(n.str()))
		return unfilled(n)
	}
	return s.template(n, beforeResult)
}

// processorConfig reads the Map's mode, and reports whether it is certain to be inline.
func (s *stateCompiler) processorConfig(n *node) bool {
	o := s.vitalPart(n, `"ProcessorConfig"`, fieldSet{both: "Mode ExecutionType"})
	if o == nil {
		return n == nil
	}
	mode, children := s.option(o, "Mode", "INLINE", "DISTRIBUTED"), s.option(o, "ExecutionType", "STANDARD", "EXPRESS")
	if mode == "DISTRIBUTED" {
		o.need("ExecutionType")
		s.refuseInExpress(o.get("Mode"), "Distributed Map")
		s.Map.Distributed, s.Map.ExpressChildren = true, children == "EXPRESS"
	}
	return mode == "INLINE" || !o.has("Mode") && o.vague == ""
}

// option reads one of a few values, which the state can't run without.
func (s *stateCompiler) option(o *object, key string, values ...string) string {
	s.blockOn(o.get(key).placeholder())
	return s.oneOf(o.get(key), values...)
}

func (s *stateCompiler) label(n *node) string {
	label := s.text(n)
	if !n.isString() || n.placeholder() != "" {
		return label
	}
	forbidden := strings.IndexFunc(label, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("`|?*<>{}[]:;,\\^~$#%&\"", r)
	})
	switch length := utf8.RuneCountInString(label); {
	case length == 0 || length > maxLabel:
		s.atValue(n, fmt.Sprintf("a label has 1 to %d characters, and this one has %d", maxLabel, length), "")
		s.classifyLast(BadLabel)
	case forbidden >= 0:
		r, _ := utf8.DecodeRuneInString(label[forbidden:])
		s.atValue(n, "a label can't hold "+quote(string(r)), "it becomes part of an ARN: use letters, digits, - and _")
		s.classifyLast(BadLabel)
	case s.labels[label] != nil:
		s.atValue(n, fmt.Sprintf("%s already has the label %s", quote(s.labels[label].Name), quote(label)), "labels are unique in the whole machine")
		s.classifyLast(DuplicateLabel)
	default:
		s.labels[label] = s.State
	}
	return label
}

// s3Action reads the Resource of a reader or writer.
func (s *stateCompiler) s3Action(o *object, actions ...string) string {
	arns := lists.Map(actions, func(action string) string { return "arn:aws:states:::s3:" + action })
	if !o.has("Resource") {
		o.missing(`"Resource"`, `add "Resource": `+list(arns, "or"))
	}
	n := o.get("Resource")
	if n == nil {
		return ""
	}
	arn, _ := history.ParseARN(n.str())
	if parts := arn.Resource; len(parts) >= 2 && parts[len(parts)-2] == "s3" && slices.Contains(actions, parts[len(parts)-1]) {
		return parts[len(parts)-1]
	}
	s.blockOn(n.placeholder())
	s.mustBe(n, list(arns, "or"), "")
	return ""
}

// s3Arguments compiles what a reader or writer passes to S3.
func (s *stateCompiler) s3Arguments(o *object) *Expr {
	if s.JSONata {
		return s.template(o.need("Arguments"), beforeResult)
	}
	return s.template(o.need("Parameters"), beforeResult)
}

func (s *stateCompiler) itemReader(n *node) *ItemReader {
	o := s.vitalPart(n, `"ItemReader"`, fieldSet{"Resource ReaderConfig", "Parameters", "Arguments"})
	if o == nil {
		return nil
	}
	action := s.s3Action(o, "getObject", "listObjectsV2")
	r := &ItemReader{List: action == "listObjectsV2", Parameters: s.s3Arguments(o)}
	if action == "getObject" && !o.has("ReaderConfig") {
		o.missing(`"ReaderConfig" to read an object`, `add "ReaderConfig": {"InputType": "JSON"}, or another type`)
	}
	config := s.vitalPart(o.get("ReaderConfig"), `"ReaderConfig"`, fieldSet{
		both:     "InputType ManifestType Transformation ItemsPointer CSVHeaderLocation CSVHeaders CSVDelimiter MaxItems",
		jsonPath: "MaxItemsPath",
	})
	if config == nil {
		return r
	}
	inputTypes := []string{"JSON", "JSONL", "CSV", "PARQUET", "MANIFEST"}
	r.MaxItems = s.amount(config, "MaxItems", bounds{0, maxReadItems, true})
	r.InputType = s.option(config, "InputType", inputTypes...)
	r.ManifestType = s.option(config, "ManifestType", "S3_INVENTORY", "ATHENA_DATA")
	r.Transformation = s.option(config, "Transformation", "NONE", "LOAD_AND_FLATTEN")
	r.ItemsPointer = s.itemsPointer(config.get("ItemsPointer"))
	parses := action == "getObject" && !config.has("ManifestType") || r.ManifestType == "ATHENA_DATA" || r.Transformation == "LOAD_AND_FLATTEN"
	if parses && !config.has("InputType") {
		config.missing(`"InputType"`, "add one of "+list(inputTypes, "and"))
	}
	s.csvOptions(config, r)
	return r
}

func (s *stateCompiler) itemsPointer(n *node) string {
	pointer := s.text(n)
	if pointer != "" && pointer[0] != '/' {
		s.blockOn(n.placeholder())
		s.mustBe(n, "a JSON Pointer", `write it like "/data/items"`)
	} else if length := utf8.RuneCountInString(pointer); length > maxItemsPointer {
		s.atValue(n, fmt.Sprintf(`"ItemsPointer" may have %d characters, and this one has %d`, maxItemsPointer, length), "")
	}
	return pointer
}

func (s *stateCompiler) csvOptions(config *object, r *ItemReader) {
	r.CSVDelimiter = s.option(config, "CSVDelimiter", "COMMA", "PIPE", "SEMICOLON", "SPACE", "TAB")
	r.CSVHeaderLocation = s.option(config, "CSVHeaderLocation", "FIRST_ROW", "GIVEN")
	if r.CSVHeaderLocation == "GIVEN" && !config.has("CSVHeaders") {
		config.missing(`"CSVHeaders" when they are "GIVEN"`, `add "CSVHeaders": ["<column>", …], or use "FIRST_ROW"`)
	}
	headers := config.get("CSVHeaders")
	s.blockOn(headers.placeholder())
	if s.filledArray(headers, "column") {
		for header := range headers.each {
			r.CSVHeaders = append(r.CSVHeaders, s.text(header))
		}
	}
}

func (s *stateCompiler) itemBatcher(n *node) *ItemBatcher {
	o := s.vitalPart(n, `"ItemBatcher"`, fieldSet{
		both:     "MaxItemsPerBatch MaxInputBytesPerBatch BatchInput",
		jsonPath: "MaxItemsPerBatchPath MaxInputBytesPerBatchPath BatchInput.$",
	})
	if o == nil {
		return nil
	}
	if !slices.ContainsFunc(o.fields, func(f field) bool { return strings.HasPrefix(f.key, "Max") }) {
		o.need("MaxItemsPerBatch", "MaxInputBytesPerBatch")
	}
	b := &ItemBatcher{
		MaxItems: s.amount(o, "MaxItemsPerBatch", bounds{1, unbounded, true}),
		MaxBytes: s.amount(o, "MaxInputBytesPerBatch", bounds{1, maxBatchBytes, true}),
	}
	if input := o.one("BatchInput", "BatchInput.$"); input != nil && input.key == "BatchInput.$" {
		b.Input = s.pathOrCall(input)
	} else {
		b.Input = s.template(input, beforeResult)
	}
	return b
}

func (s *stateCompiler) resultWriter(n *node) *ResultWriter {
	o := s.vitalPart(n, `"ResultWriter"`, fieldSet{"Resource WriterConfig", "Parameters", "Arguments"})
	if o == nil {
		return nil
	}
	w := &ResultWriter{}
	switch {
	case o.has("Resource") || cmp.Or(o.get("Parameters"), o.get("Arguments")) != nil:
		s.s3Action(o, "putObject")
		w.Parameters = s.s3Arguments(o)
	case len(n.children) == 0:
		o.missing(`"WriterConfig" or "Resource"`, "remove it to get the children's outputs as the result")
	}
	config := s.vitalPart(o.get("WriterConfig"), `"WriterConfig"`, fieldSet{both: "Transformation OutputType"})
	w.Transformation = s.option(config, "Transformation", "NONE", "COMPACT", "FLATTEN")
	w.OutputType = s.option(config, "OutputType", "JSON", "JSONL")
	return w
}

// WritesToS3 reports whether the Map has a ResultWriter with a destination.
func (m *MapOptions) WritesToS3() bool { return m.Writer != nil && m.Writer.Parameters != nil }
