global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: reprise
    authorization:
      # reprise key create --member monitoring@example.com --role viewer --expires 365d > reprise.token
      credentials_file: reprise.token
    static_configs:
      # Name each process, and not a load balancer in front of them: each has its own counters.
      - targets: ['localhost:3000']
