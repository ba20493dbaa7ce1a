# Translated from text ff074f89.
note: AI モデルによる翻訳
title: 演習：外へ出ようとするブランチ
steps:
  - say: この定義は AWS に拒否されます。どちらの予約が失敗しても、Apologise を 1 回呼び出し、Confirm は呼び出さず、実行が `Trip.NotBooked` で終わるように直してください。
    scenarios:
      - 両方とも予約できる
      - ホテルが満室
      - フライトが満席
    hints:
      - ブランチの外へは遷移できません。ブランチにできるのは、終了するか失敗するかだけです。
      - "`Catch` を、Book hotel から Parallel の Book trip に移しましょう。"
    then: "`Next` に指定できるのは、同じブランチのステートだけです。エラーはブランチを失敗させることで外に伝わり、それを Parallel の Catch が受け取ります。"
advice: Map の中のステートも同じです。このような遷移は、`stepback validate` でデプロイ前に見つけられます。
