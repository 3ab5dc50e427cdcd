# A master and two workers on one machine. DATA is a folder that user 185 may write to.
#   DATA=/srv/mt docker compose -f docker/compose.yaml up -d
#   DATA=/srv/mt docker compose -f docker/compose.yaml run --rm submit --config /data/entaug.yaml
name: entaug

x-node: &node
  image: entaug:cpu
  pull_policy: never
  volumes:
    - ${DATA:?Set DATA to the folder that holds the corpus}:/data

services:
  master:
    <<: *node
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: cpu
    command: [spark-class, org.apache.spark.deploy.master.Master, --host, master]
    ports:
      - 127.0.0.1:8080:8080
  worker:
    <<: *node
    command: [spark-class, org.apache.spark.deploy.worker.Worker, --work-dir, /home/spark/work, "spark://master:7077"]
    depends_on: [master]
    deploy:
      replicas: 2
  submit:
    <<: *node
    profiles: [submit]
    entrypoint: [spark-submit, --master, "spark://master:7077", /opt/entaug/augment.py]
    depends_on: [worker]
