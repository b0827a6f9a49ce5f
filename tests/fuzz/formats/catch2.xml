<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="bench">
  <TestCase name="Maps"><Section name="small">
    <BenchmarkResults name="get &lt;int&gt;"><mean value="12.5" lowerBound="12" upperBound="13"/></BenchmarkResults>
    <BenchmarkResults name="put"><failed message="it threw"/></BenchmarkResults>
  </Section></TestCase>
</Catch2TestRun>
