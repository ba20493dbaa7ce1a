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
    say: You will redrive it. A breakpoint will stop the run just as the first child is about to end.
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
    prepare: [c]
    upload: {weather/readings.csv: corrected.csv}
    say: >
      This Map Run read 12 rows from a CSV file in S3, and failed partway. Since then
      someone has replaced the file with one of 2 rows.
    ask: How many items will the redriven Map Run have?
    choices: [12, 2, 14]
    answer: 12
    fact: mapRun itemCounts.total
    do: [R, enter, c, m]
    check:
      view: Map Run
      redrives: 1
      status: SUCCEEDED
    then: >
      Once any child has started, a redrive uses the original items. It does not
      read the file again, so the two bad rows of the old one have failed,
      within the tolerance.

  - start: {sample: csv-map-run, fail: "Each row,stage=reader"}
    prepare: [c]
    upload: {weather/readings.csv: corrected.csv}
    say: >
      This time the reader itself failed, for want of a permission. That has been
      granted, and again the file of 12 rows has been replaced by one of 2.
    ask: How many items will the redriven Map Run have?
    choices: [12, 2, 14]
    answer: 2
    fact: mapRun itemCounts.total
    do: [R, enter, c, m]
    check:
      view: Map Run
      status: SUCCEEDED
      redrives: 1
    then: No child had started, so the redrive read S3 afresh.

  - start: {sample: many-children, input: {count: 300, resultBytes: 1000}}
    prepare: [c]
    say: All 300 children have succeeded, but together their results pass 256 KiB.
    ask: How many children will a redrive run?
    choices: [None, Those that did not fit, All 300]
    answer: All 300
    do: [R, enter, c, "4"]
    check:
      view: Calls
      redrives: 1
      error: States.DataLimitExceeded
      mapRuns: 2
      calls Resize: 600
    then: >
      After `States.DataLimitExceeded` a redrive starts a new Map Run, so all 300
      successes ran again. The results are as large as before, so it has failed again.

  - start: {machine: bad-output.asl.json, stub: true, input: [1, 2, 3]}
    prepare: [c]
    say: >
      All 3 children have succeeded. Then the Map state's own OutputPath found
      nothing, which is `States.Runtime`.
    ask: How many children will a redrive run?
    choices: [0, 3]
    answer: 3
    do: [R, enter, c, "4"]
    check:
      view: Calls
      error: States.Runtime
      mapRuns: 2
      calls Resize: 6
    then: >
      After the state's own `States.Runtime` a redrive starts anew too, with a new Map
      Run. The path is as wrong as before, so only a new execution can succeed.

  - start:
      machine: slow-sibling.asl.json
      input: [0, 20]
      stub: true
      fail: Publish,error=Site.Down
    prepare: [c, m]
    say: >
      Child #0 failed on the first day, which was tolerated. Child #1 failed after 20
      days, and with it the parent. You redrive at once.
    ask: Which children run again?
    choices: [Both, "Only #1", Neither]
    answer: "Only #1"
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [resume 1 child, refuse 1 child, period exceeded]}
    then: >
      A Standard child can be redriven for 14 days after its own end, so #0 is
      refused.

  - say: Confirm, and see what becomes of the child that was refused.
    do: [enter, c, m]
    check:
      view: Map Run
      status: SUCCEEDED
      calls Publish[0]: 1
      calls Publish[1]: 2
      mapRun executionCounts: {has: {succeeded: 1, failed: 1, failuresNotRedrivable: 1}}
    then: >
      Its failure stands, and is counted as not redrivable (`failuresNotRedrivable`). One more limit
      is documented, and not played here: a Map Run can be redriven 1,000 times.

  - start: {sample: many-children, input: {count: 300, resultBytes: 0}, fail: "Resize,error=Disk.Full"}
    prepare: [c]
    say: One more outage. This time let 15 days pass before you redrive the parent.
    do: [":wait 15d", R]
    check:
      refusal: Execution redrivable period exceeded
      message: {has: refuse}
    then: Now the whole redrive is refused. All that is left is a new execution.
  - start:
      machine:
        StartAt: Poll
        States:
          Poll: {Type: Pass, Next: "Ready?"}
          Ready?:
            Type: Choice
            Choices: [{Variable: $.ready, IsPresent: true, Next: Done}]
            Default: Poll
          Done: {Type: Succeed}
    prepare: [c]
    say: This loop has polled until its history reached 25,000 events. Try to redrive it.
    do: [R]
    check:
      cause: {has: "25000"}
      refusal: Execution history event limit exceeded
      message: {has: refuse}
    then: >
      A redrive appends to the history, so a full one is refused. That goes for a
      parent and for a Standard child alike.
    inferred: the limit is documented; the words of its error are reported by others.
advice: >
  Redrive for an outage, and start a new execution for corrected data. Give a large
  Map Run a ResultWriter, so that its results can't outgrow the state. Set
  MaxConcurrency to what your services can take, since a redrive runs at that rate.
