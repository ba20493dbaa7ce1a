title: A Map Run's redrive at scale
steps:
  - start: {sample: many-children, fail: "Resize,error=Disk.Full"}
    say: >
      This Map Run has 6,000 Standard children, and runs 3,000 at a time. An outage
      will fail every one of them. Run it, and open the Map Run.
    do: [c, m]
    check:
      view: Map Run
      status: FAILED
      mapRun maxConcurrency: 3000
      mapRun executionCounts.failed: 6000
    then: All 6,000 have failed. Now the outage is over.

  - prepare: [esc, ":break Report"]
    say: Redrive it. A breakpoint stops the run just as the first child is about to end.
    ask: How many children will be running then?
    choices: [1, 3000, 6000]
    answer: 3000
    do: [R, enter, c, esc, m]
    check:
      view: Map Run
      mapRun executionCounts: {has: {running: 3000, pendingRedrive: 3000, failed: 0}}
    then: >
      MaxConcurrency holds in a redrive too. The other 3,000 wait as
      `PENDING_REDRIVE`, and the count of failures is back at 0.

  - prepare: [B, enter, esc]
    say: The breakpoint is off. Let it finish.
    do: [c]
    check:
      status: SUCCEEDED
      mapRuns: 1
      mapRun executionCounts: {has: {succeeded: 6000, pendingRedrive: 0}}
    then: It is still the one Map Run, and no child is left waiting.

  - start: {sample: csv-map-run, fail: "Store,error=Db.Down"}
    prepare: [c, m]
    say: >
      This Map Run read 12 rows from a CSV file in S3, and failed on the way. Before
      the redrive, someone will replace the file with one of 2 rows.
    check:
      status: FAILED
      mapRun itemCounts.total: 12

  - upload: {weather/readings.csv: corrected.csv}
    say: The file now has 2 rows.
    ask: How many items will the redriven Map Run have?
    choices: [2, 12, 14]
    answer: 12
    do: [R, enter, c, m]
    check:
      view: Map Run
      redrives: 1
      status: SUCCEEDED
      mapRun itemCounts.total: 12
    then: >
      Once any child has started, a redrive uses the original items. It does not
      read the file again, so it can't pick up corrected data.

  - start: {sample: csv-map-run, fail: "Each row,stage=reader"}
    prepare: [c]
    say: This time the reader itself has failed, as with a missing permission.
    check:
      error: States.ItemReaderFailed
      mapRun executionCounts.total: 0

  - upload: {weather/readings.csv: corrected.csv}
    say: The permission is granted, and again the file of 12 rows is replaced by one of 2.
    ask: How many items will the redriven Map Run have?
    choices: [2, 12, 14]
    answer: 2
    do: [R, enter, c, m]
    check:
      view: Map Run
      status: SUCCEEDED
      mapRun itemCounts.total: 2
    then: No child had started, so the redrive read S3 afresh.

  - start: {sample: many-children, input: {count: 300, resultBytes: 1000}}
    prepare: [c]
    say: All 300 children have succeeded, but together their results pass 256 KiB.
    ask: How many children will a redrive run?
    choices: [0, 1, 300]
    answer: 300
    do: [R, enter, c, "4"]
    check:
      view: Calls
      redrives: 1
      error: States.DataLimitExceeded
      mapRuns: 2
      calls Resize: 600
    then: >
      After `States.DataLimitExceeded` a redrive starts a new Map Run, successes
      included. The results are as large as before, so it has failed again.

  - start: {sample: many-children, input: {count: 300, resultBytes: 0}, fail: "Resize,error=Disk.Full"}
    prepare: [c]
    say: One more outage, and this time the redrive is put off for 15 days.
    ask: What does it do?
    choices: [Resumes the children, Starts anew, Is refused]
    answer: Is refused
    do: [":wait 15d", R]
    check:
      refusal: Execution redrivable period exceeded
      message: {has: refuse}
    then: >
      The parent must have ended within 14 days. Two more limits are documented,
      and not played here: 25,000 events in a history, and 1,000 redrives of a Map
      Run.
advice: >
  Redrive for an outage, and start a new execution for corrected data. Give a large
  Map Run a ResultWriter, so that its results can't outgrow the state. Set
  MaxConcurrency to what your services can take, since a redrive runs at that rate.
