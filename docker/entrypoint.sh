#!/usr/bin/env bash
# Spark on Kubernetes starts a pod with the argument `driver` or `executor`. Anything else runs as it is.
set -euo pipefail

# OpenShift and `runAsUser` choose a user that the image has no name for, and Hadoop's login then fails.
# nss_wrapper supplies one, with a home for the caches, and /etc/passwd need not be writable.
if ! getent passwd "$UID" > /dev/null; then
  own="$(mktemp -d)"
  [ -w "${HOME:-/}" ] || export HOME="$own"
  export NSS_WRAPPER_PASSWD="$own/passwd" NSS_WRAPPER_GROUP=/etc/group
  echo "${SPARK_USER_NAME:-entaug}:x:$UID:$(id -g)::${HOME:-$own}:/bin/false" > "$NSS_WRAPPER_PASSWD"
  export LD_PRELOAD="libnss_wrapper.so${LD_PRELOAD:+:$LD_PRELOAD}"
fi

if [ -n "${HADOOP_HOME:-}" ] && [ -z "${SPARK_DIST_CLASSPATH:-}" ]; then
  SPARK_DIST_CLASSPATH="$("$HADOOP_HOME/bin/hadoop" classpath)"
  export SPARK_DIST_CLASSPATH
fi

role="${1:-}"
if [ "$role" = driver ]; then
  exec spark-submit --deploy-mode client --conf "spark.driver.bindAddress=$SPARK_DRIVER_BIND_ADDRESS" \
    --conf "spark.executorEnv.SPARK_DRIVER_POD_IP=$SPARK_DRIVER_BIND_ADDRESS" "${@:2}"
elif [ "$role" != executor ]; then
  exec "$@"
fi

# In the order of Spark's own image. The working folder is where an executor unpacks what it is sent.
classpath="${SPARK_CONF_DIR:-$SPARK_HOME/conf}"
for part in "${HADOOP_CONF_DIR:-}" "${SPARK_CLASSPATH:-}" "$SPARK_HOME/jars/*" "${SPARK_EXTRA_CLASSPATH:-}" \
  "$PWD" "${SPARK_DIST_CLASSPATH:-}"; do
  classpath+="${part:+:$part}"
done

# Spark hands over Java's options as SPARK_JAVA_OPT_0, SPARK_JAVA_OPT_1 and so on.
java=(java "-Xmx$SPARK_EXECUTOR_MEMORY" -cp "$classpath")
for ((number = 0; ; number++)); do
  option="SPARK_JAVA_OPT_$number"
  [ -v "$option" ] || break
  java+=("${!option}")
done

declare -A variables=(
  [app-id]=SPARK_APPLICATION_ID [cores]=SPARK_EXECUTOR_CORES [driver-url]=SPARK_DRIVER_URL
  [executor-id]=SPARK_EXECUTOR_ID [hostname]=SPARK_EXECUTOR_POD_IP [podName]=SPARK_EXECUTOR_POD_NAME
  [resourceProfileId]=SPARK_RESOURCE_PROFILE_ID
)
java+=(org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend)
for flag in "${!variables[@]}"; do
  variable="${variables[$flag]}"
  java+=("--$flag" "${!variable}")
done
exec "${java[@]}"
