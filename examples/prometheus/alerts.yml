# Counters belong to one process, so they are summed. Gauges describe the whole installation and are the same
# from every process, so the largest is taken.
groups:
  - name: reprise
    rules:
      - alert: RepriseDown
        expr: up{job="reprise"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped. It or its database is down, or the key has expired.'

      - alert: RepriseHasNoWorker
        expr: max by (region) (reprise_workers) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No worker is running, so nothing is being delivered.

      - alert: RepriseTurnsEventsAway
        expr: |
          sum by (region) (rate(reprise_arrivals_total{status_class="5xx"}[5m]))
            / sum by (region) (rate(reprise_arrivals_total[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of arrivals get a 5xx. Some providers do not retry.'

      - alert: RepriseRefusesEvents
        expr: |
          sum by (region) (rate(reprise_arrivals_total{status_class="4xx"}[15m]))
            / sum by (region) (rate(reprise_arrivals_total[15m])) > 0.1
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $value | humanizePercentage }} of arrivals are refused. A source's secret may be wrong."

      - alert: RepriseIntakeIsSlow
        expr: |
          histogram_quantile(0.99, sum by (region, le) (rate(reprise_arrival_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: One arrival in a hundred waits more than a second for its answer.

      - alert: RepriseQueueLags
        expr: max by (region) (reprise_queue_oldest_due_seconds) > 300
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'A delivery to an active endpoint is {{ $value | humanizeDuration }} overdue.'

      - alert: RepriseAttemptsFail
        expr: |
          sum by (region) (rate(reprise_attempts_total{retry_outcome!="delivered"}[10m]))
            / sum by (region) (rate(reprise_attempts_total[10m])) > 0.2
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value | humanizePercentage }} of attempts fail.'

      - alert: RepriseDeliveriesExhausted
        expr: sum by (region) (increase(reprise_attempts_total{retry_outcome="exhausted"}[1h])) > 0
        labels: { severity: ticket }
        annotations:
          summary: Deliveries have spent all their attempts, and need a recovery.

      - alert: RepriseEndpointFailing
        expr: max by (region) (reprise_endpoints_failing) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: An endpoint keeps failing, and will be disabled. See `reprise endpoints`.

      - alert: RepriseEndpointDisabled
        expr: max by (region) (reprise_endpoints{status="disabled"}) > 0
        labels: { severity: ticket }
        annotations:
          summary: A disabled endpoint's deliveries are dropped. Repair it, probe it, then recover them.

      - alert: RepriseRunHeld
        expr: max by (region) (reprise_runs{status="held"}) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A recovery is on hold. See `reprise runs --unfinished`.

      - alert: RepriseDeadLettersOpen
        expr: max by (region) (reprise_dead_letters_open) > 0
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: Deliveries that a consumer rejected await a redrive or a decision.

      - alert: RepriseQuarantineOpen
        expr: max by (region) (reprise_quarantine_open) > 0
        for: 1d
        labels: { severity: ticket }
        annotations:
          summary: The quarantine has not been empty for a day.
