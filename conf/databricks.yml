# A nightly refresh. In this folder: databricks bundle deploy --var volume=/Volumes/CATALOG/SCHEMA/VOLUME
# The volume holds entaug.yaml, with the job's settings, and whatever those name.
# A wheel brings no extras. For Japanese, Russian or Azure, add their packages to `libraries`: see docs/install.md.
bundle:
  name: entaug

sync:
  paths: [..]

artifacts:
  entaug:
    type: whl
    path: ..
    build: python -m pip wheel --no-deps --wheel-dir dist .

variables:
  volume:
    description: The volume that holds entaug.yaml, the corpus, the model and the output
  cpu_node:
    default: m6id.2xlarge
  gpu_node:
    default: g5.2xlarge

resources:
  jobs:
    refresh:
      name: entaug refresh
      max_concurrent_runs: 1
      schedule:
        quartz_cron_expression: "0 0 2 * * ?"
        timezone_id: UTC
      job_clusters:
        - job_cluster_key: text
          new_cluster:
            spark_version: 17.3.x-cpu-ml-scala2.13
            node_type_id: ${var.cpu_node}
            num_workers: 2
            data_security_mode: SINGLE_USER
        - job_cluster_key: gpu
          new_cluster:
            spark_version: 17.3.x-gpu-ml-scala2.13
            node_type_id: ${var.gpu_node}
            driver_node_type_id: ${var.gpu_node}
            num_workers: 1
            data_security_mode: SINGLE_USER
            spark_conf:
              spark.task.resource.gpu.amount: "1"
      tasks:
        - task_key: prepare
          job_cluster_key: text
          libraries: &wheel
            - whl: ../dist/*.whl
          python_wheel_task:
            package_name: entaug
            entry_point: entaug
            parameters: [prepare, "--config=${var.volume}/entaug.yaml"]
        - task_key: score
          depends_on:
            - task_key: prepare
          job_cluster_key: gpu
          libraries: *wheel
          python_wheel_task:
            package_name: entaug
            entry_point: entaug
            parameters: [score, "--config=${var.volume}/entaug.yaml"]
        - task_key: augment
          depends_on:
            - task_key: score
          job_cluster_key: text
          libraries: *wheel
          python_wheel_task:
            package_name: entaug
            entry_point: entaug
            parameters: [augment, "--config=${var.volume}/entaug.yaml"]

targets:
  default:
    default: true
