# From the checkout's root:
#   docker build -f docker/Dockerfile --target cpu -t entaug:cpu .
#   docker build -f docker/Dockerfile --target gpu -t entaug:gpu .
# Spark comes from pip, because the Python of apache/spark's own images is older than entaug needs.
FROM python:3.12-slim-bookworm AS base

# A pod's arbitrary user is in group 0, and executors write to their working folder.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libnss-wrapper openjdk-17-jre-headless procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 185 --create-home spark \
    && chgrp 0 /home/spark && chmod 775 /home/spark
ARG SPARK_VERSION=4.3.0
RUN pip install --no-cache-dir "pyspark==${SPARK_VERSION}" \
    && ln -s "$(find_spark_home.py)" /opt/spark
ENV SPARK_HOME=/opt/spark PYSPARK_PYTHON=python3 PATH=/opt/spark/bin:$PATH
COPY docker/entrypoint.sh docker/find-gpus.sh jobs/augment.py jobs/score.py jobs/translate.py /opt/entaug/
COPY . /opt/entaug/source
WORKDIR /home/spark
ENTRYPOINT ["tini", "-s", "--", "/opt/entaug/entrypoint.sh"]
CMD ["entaug", "--help"]

FROM base AS cpu
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --index-url "${TORCH_INDEX}" torch==2.13.0 \
    && pip install --no-cache-dir "/opt/entaug/source[spark,ja,ru,azure]"
USER 185

# torch's usual wheel brings CUDA's libraries, and the node brings the driver.
FROM base AS gpu
RUN pip install --no-cache-dir torch==2.13.0 "/opt/entaug/source[spark,ja,ru,azure]"
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 185
