package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	tea "charm.land/bubbletea/v2"

	"stepback/runtime"
	"stepback/runtime/debug"
	"stepback/runtime/fault"
)

// looping goes round a Task and a Choice so many times, with 7 events a round, and then fails.
func looping(rounds int) runtime.Config {
	return configOf(fmt.Sprintf(`{"StartAt":"Work","States":{
		"Work":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:123456789012:function:f",
			"Parameters":{"n.$":"States.MathAdd($.n, 1)"},"Assign":{"round.$":"$.n"},"Next":"Again?"},
		"Again?":{"Type":"Choice","Choices":[{"Variable":"$.n","NumericLessThan":%d,"Next":"Work"}],"Default":"Stop"},
		"Stop":{"Type":"Fail","Error":"Done"}}}`, rounds), `{"n":0}`)
}

// reading is a Map Run over so many lines of a file, of which the last fails.
func reading(items int) runtime.Config {
	c := configOf(`{"StartAt":"First","States":{"First":{"Type":"Pass","Next":"Each"},"Each":{"Type":"Map","End":true,
		"ItemReader":{"Resource":"arn:aws:states:::s3:getObject","ReaderConfig":{"InputType":"JSONL"},"Parameters":{"Bucket":"b","Key":"k"}},
		"ItemProcessor":{"ProcessorConfig":{"Mode":"DISTRIBUTED","ExecutionType":"EXPRESS"},"StartAt":"Work","States":{"Work":{"Type":"Pass","End":true}}}}}}`, `{}`)
	c.Files = fstest.MapFS{"b/k": {Data: []byte(strings.Repeat("{\"sku\":1}\n", items))}}
	c.Faults = []fault.Fault{{State: "Work", Items: []int{items - 1}}}
	return c
}

// BenchmarkCallsInMidRun is a key in Calls while a Map Run's children are running, when their calls are still being added up.
func BenchmarkCallsInMidRun(b *testing.B) {
	for _, items := range []int{50, 1_000_000} {
		b.Run(fmt.Sprint(items, " items"), func(b *testing.B) {
			d := drive(newModel(must(debug.Start(reading(items))), Options{}), 80, 24)
			d.keys(fmt.Sprint(":break Work #", items/2), "c", "esc", "4")
			for b.Loop() {
				d.keys("j")
			}
		})
	}
}

// BenchmarkKeyToFrame measures a key and the frame that follows it, in every view and tab, at 80x24.
func BenchmarkKeyToFrame(b *testing.B) {
	views := [][2]string{{"1", "Graph"}, {"2", "Table"}, {"3", "Events"}, {"4", "Calls"}, {"6", "Why"}, {"7", "Variables"}, {"9", "Run"}, {"m", "MapRun"}}
	runs := []struct {
		name   string
		config func(int) runtime.Config
		size   int
	}{{"50 events", looping, 7}, {"25000 events", looping, 3570}, {"50 items", reading, 50}, {"1000000 items", reading, 1_000_000}}
	for _, run := range runs {
		b.Run(run.name, func(b *testing.B) {
			d := drive(newModel(must(debug.Start(run.config(run.size))), Options{}), 80, 24)
			d.keys("c")
			for taken, name := range []string{"first", "second"} {
				b.Run("Timeline/"+name+" step back", func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						fresh := drive(newModel(debug.Open(d.session.Root(), runtime.Config{}), Options{}), 80, 24)
						fresh.keys([]string{"c", "S"}[:1+taken]...)
						b.StartTimer()
						fresh.keys("S")
					}
				})
			}
			b.Run("Timeline/drag", func(b *testing.B) {
				row := d.layout().timeline
				d.feed(tea.MouseClickMsg{X: row.X, Y: row.Y, Button: tea.MouseLeft})
				for i := 0; b.Loop(); i++ {
					const columns = 50
					d.feed(tea.MouseMotionMsg{X: row.X + max(i%(2*columns)-columns, columns-i%(2*columns)), Y: row.Y, Button: tea.MouseLeft})
					d.frame().lines()
				}
			})
			for _, view := range views {
				if d.keys("1", "5", "c"); view[0] == "m" && d.session.NeedsMapRun() != nil {
					continue
				}
				for _, pair := range [][3]string{{"k", "j", "move"}, {"S", "s", "step"}, {"(", ")", "mark"}, {"!", "c", "root cause"}} {
					b.Run(view[1]+"/"+pair[2], func(b *testing.B) {
						d.keys("1", "5", "c", view[0], pair[0], pair[1])
						for i := 0; b.Loop(); i++ {
							d.keys(pair[i%2])
						}
					})
				}
			}
		})
	}
}
