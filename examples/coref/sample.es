La ministra de Energía, Ngozi Adeyemi, presentó ayer el nuevo plan.
Fue nombrada en marzo y ya ha visitado todas las provincias.
Según dijo, su prioridad es la red eléctrica.
El economista Pedro Salas, por su parte, pidió más inversión.

Carmen Ortega nació en Sevilla en 1961.
Estudió derecho y abrió su despacho en 1990.
En 2004 fundó un partido político regional.
El partido desapareció dos años después.
